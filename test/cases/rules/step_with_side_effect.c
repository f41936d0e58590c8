// The step is a call that counts its uses.
// expect: rewritten
// ranks: 2
#include "twice.h"

static long steps;
static int stride(void) {
  steps++;
  return 1;
}

static void test(int rep) {
  int n = 2000;
  long *a = calloc(n * ranks, sizeof *a), *b = calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep);
#pragma shingle overlap
  for (int i = 0; i < n; i += stride())
    a[i] = payload(rank, i, rep) + 5;
  MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  b[0] = steps;
  CHECKSUM(b, n * ranks);
}
