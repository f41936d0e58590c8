// The loop variable is declared with __typeof__ in strict C.
// expect: rewritten
// ranks: 2
// flags: -std=c11
#include "twice.h"

static void test(int rep) {
  int n = 2000;
  long *a = calloc(n * ranks, sizeof *a), *b = calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep);
#pragma shingle overlap
  for (__typeof__(n) i = 0; i < n; i++)
    a[i] = payload(rank, i, rep) + 5;
  MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(b, n * ranks);
}
