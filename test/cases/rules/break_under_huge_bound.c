// The header has a generous bound, and a break ends the loop.
// expect: rewritten
// ranks: 2
#include "twice.h"
#include <limits.h>
struct grid {
  long *cell;
};

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep) + 5;
  struct grid own = {a}, *g = &own;
  long rows = 50, w = 40;
#pragma shingle overlap
  for (long i = 0; i < 1000000000000L; i++) {
    if (i >= rows)
      break;
    for (long j = 0; j < w; j++)
      g->cell[i * w + j] = payload(rank, i + j, rep);
  }
  MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
}
