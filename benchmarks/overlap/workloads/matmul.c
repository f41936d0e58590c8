// The panel multiply, and the same with each slab multiplied as it arrives.
#include EXAMPLE
#include "pipeline.h"
#include "workload.h"

// With every slab in flight at once, they would all arrive at the end.
enum { DEPTH = 4 };

struct turn {
  const struct chain *chain;
  const double *columns, *panel;
};

static void consume(void *state, int begin, int end) {
  const struct turn *turn = state;
  int n = turn->chain->n;
  for (int k = begin * SLAB; k < end * SLAB; k += SLAB)
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, turn->chain->rows, n,
                SLAB, 1, turn->columns + k, n, turn->panel + k * n, n, 1,
                turn->chain->product, n);
}

void workload_by_hand(void *state, size_t tile) {
  struct chain *chain = state;
  int n = chain->n, rows = chain->rows;
  double *power = chain->power;
  memset(chain->product, 0, sizeof(double) * rows * n);
  for (int owner = 0; owner < chain->ranks; owner++) {
    int mine = owner == chain->rank;
    run_pipeline((struct pipeline){mine ? power : NULL,
                                   mine ? NULL : chain->panel, rows / SLAB,
                                   sizeof(double) * SLAB * n, NULL, consume,
                                   DEPTH},
                 &(struct turn){chain, chain->transition + owner * rows,
                                mine ? power : chain->panel},
                 tile);
  }
  chain->power = chain->product;
  chain->product = power;
}

WORKLOAD(struct chain, create(size))
