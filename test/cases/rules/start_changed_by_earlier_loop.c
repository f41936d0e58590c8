// A block's second loop starts at its own variable's old value.
// expect: refuse not-fusable
// ranks: 2
#include "twice.h"

static void test(int rep) {
  int n = 2000;
  long *a = calloc(n * ranks, sizeof *a), *b = calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep);
  long *t = calloc(n, sizeof *t);
  int i, j = 0;
#pragma shingle overlap
  {
    for (i = 0; i < n; i++)
      t[i] = payload(rank, i, rep) + 5;
    for (j = j + 0; j < n; j++)
      a[j] = t[j];
  }
  MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(b, n * ranks);
}
