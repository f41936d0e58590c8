// The step is a variable that the body sets.
// expect: rewritten
// ranks: 2
#include "twice.h"

static void test(int rep) {
  int n = 2000;
  long *a = calloc(n * ranks, sizeof *a), *b = calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep);
  int step = 7;
#pragma shingle overlap
  for (int i = 0; i < n; i += step) {
    step = 2;
    a[i] = payload(rank, i, rep) + 5;
    a[i + 1] = 3;
  }
  MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(b, n * ranks);
}
