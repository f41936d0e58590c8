// A rank with no parts breaks at once, before it divides by their number.
// expect: rewritten
// ranks: 2
// flags: -O0
#include "twice.h"

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep) + 5;
  int parts = rank ? 0 : 20;
#pragma shingle overlap
  for (int p = 0; p < 50; p++) {
    if (p == parts)
      break;
    int w = n / parts;
    for (int j = 0; j < w; j++)
      a[p * w + j] = payload(rank, p + j, rep);
  }
  MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
}
