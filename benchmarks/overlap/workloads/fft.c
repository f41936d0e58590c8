// The FFT example, and the same with each row sent as it is transformed.
#include EXAMPLE
#include "pipeline.h"
#include "workload.h"

#include <string.h>

struct pass {
  struct beam *beam;
  enum domain domain;
};

static void produce(void *state, int begin, int end) {
  const struct pass *pass = state;
  const struct beam *beam = pass->beam;
  int n = beam->n, rows = beam->rows, rank = world_rank();
  int space = pass->domain == SPACE;
  for (int i = begin; i < end; i++) {
    double complex *row = beam->field + i * n;
    fftw_execute_dft(space ? beam->backward : beam->forward, row, row);
    turn_phases(row, beam->first + i, n, pass->domain);
    fftw_execute_dft(space ? beam->forward : beam->backward, row, row);
    for (int p = 0; p < beam->ranks; p++)
      memcpy((p == rank ? beam->recv : beam->send) + (p * rows + i) * rows,
             row + p * rows, sizeof *row * rows);
  }
}

void workload_by_hand(void *state, size_t tile) {
  struct beam *beam = state;
  int n = beam->n, rows = beam->rows, block = (1 - world_rank()) * rows * rows;
  for (enum domain domain = SPACE; domain <= SPECTRUM; domain++) {
    run_pipeline((struct pipeline){beam->send + block, beam->recv + block, rows,
                                   sizeof *beam->send * rows, produce, NULL},
                 &(struct pass){beam, domain}, tile);
    for (int i = 0; i < rows; i++)
      for (int x = 0; x < n; x++)
        beam->field[i * n + x] = beam->recv[x * rows + i];
  }
}

WORKLOAD(struct beam, create(size))
