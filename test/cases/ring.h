// A ring of cells with a ghost at each end, for cases that aim at one rule of exchange sites.
#ifndef SHINGLE_RING_H
#define SHINGLE_RING_H

#include "twice.h"

enum { CELLS = 3000 };
static double u[CELLS + 2], v[CELLS + 2], w[CELLS + 2];
// Each cell's own number. To subscript by it makes a site an exchange site.
static int own[CELLS + 2];

static inline void fill(int rep) {
  for (int i = 1; i <= CELLS; i++)
    u[i] = i * 7 % 101 + 1000 * rep + 13 * rank, own[i] = i;
}

static inline void shift(double *from, double *to, int by) {
  MPI_Sendrecv(from, 1, MPI_DOUBLE, (rank + ranks + by) % ranks, 0, to, 1, MPI_DOUBLE,
               (rank + ranks - by) % ranks, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static inline void trade(double *cells) {
  double out[2] = {cells[1], cells[CELLS]}, in[2];
  for (int side = 0; side < 2; side++)
    shift(out + side, in + side, 2 * side - 1);
  cells[CELLS + 1] = in[0], cells[0] = in[1];
}

#endif
