// Each iteration sets, through another pointer, the divisor of its inner loop.
// expect: rewritten
// ranks: 2
#include "twice.h"

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  int *parts = calloc(250, sizeof *parts);
  const int *view = parts;
#pragma shingle overlap
  for (int i = 0; i < 250; i++) {
    parts[i] = 1 + i % 2;
    for (int j = 0; j < 8 / view[i]; j++)
      a[i * 8 + j] = payload(rank, i + j, rep);
  }
  MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(b, n * ranks);
}
