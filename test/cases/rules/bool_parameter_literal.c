// A literal other than one is passed for a bool that picks a buffer's half.
// expect: rewritten
// ranks: 2
#include "twice.h"
#include <stdbool.h>
static void use(long *to, const long *from, int n, bool upper) {
  for (int i = 0; i < n / 2; i++)
    to[i] = from[upper * (n / 2) + i];
}

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  long r[4] = {0, 0, 0, 0};
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep) + 5;
#pragma shingle overlap
  MPI_Bcast(a, n, MPI_LONG, 0, MPI_COMM_WORLD);
  use(b, a, n, 16);
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
  CHECKSUM(r, 4);
}
