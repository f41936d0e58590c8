// A rank with no rows breaks at once, and has no grid.
// expect: rewritten
// ranks: 2
#include "twice.h"
struct grid {
  long *cell;
};

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep) + 5;
  struct grid own = {a}, *g = rank ? NULL : &own;
  int rows = rank ? 0 : 30, w = 40;
  long *out = calloc(n, sizeof *out);
#pragma shingle overlap
  for (int i = 0; i < n / w; i++) {
    if (i == rows)
      break;
    for (int j = 0; j < w; j++)
      out[i * w + j] = g->cell[i * w + j] + 1;
  }
  MPI_Allgather(out, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
}
