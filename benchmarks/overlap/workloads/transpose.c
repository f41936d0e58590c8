// The transpose example, and the same with each row sent as it is burnt.
#include EXAMPLE
#include "pipeline.h"
#include "workload.h"

static void produce(void *state, int begin, int end) {
  const struct plate *plate = state;
  int n = plate->n, rows = plate->rows, rank = world_rank();
  for (int i = begin; i < end; i++)
    for (int p = 0; p < plate->ranks; p++) {
      double *to =
          (p == rank ? plate->recv : plate->send) + (p * rows + i) * rows;
      for (int j = 0; j < rows; j++)
        to[j] = burn(diffuse(plate->heat + i * n, p * rows + j, n));
    }
}

void workload_by_hand(void *state, size_t tile) {
  struct plate *plate = state;
  int n = plate->n, rows = plate->rows;
  int block = (1 - world_rank()) * rows * rows;
  run_pipeline((struct pipeline){plate->send + block, plate->recv + block, rows,
                                 sizeof(double) * rows, produce, NULL},
               state, tile);
  for (int i = 0; i < rows; i++)
    for (int x = 0; x < n; x++)
      plate->heat[i * n + x] = plate->recv[x * rows + i];
}

WORKLOAD(struct plate, create(size))
