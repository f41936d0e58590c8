// The receive buffer is made after the loop, and is MPI_IN_PLACE at the root.
// expect: rewritten
// ranks: 2
#include "twice.h"

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
#pragma shingle overlap
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep);
  void *mine = rank == 0 ? MPI_IN_PLACE : malloc(n * sizeof *a);
  MPI_Scatter(a, n, MPI_LONG, mine, n, MPI_LONG, 0, MPI_COMM_WORLD);
  long *got = rank == 0 ? a : mine;
  CHECKSUM(got, n);
}
