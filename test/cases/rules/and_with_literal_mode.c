// A logical and with a literal mode picks the half that a consumer reads.
// expect: rewritten
// ranks: 2
#include "twice.h"
static void use(long *to, const long *from, int n, int enabled, int mode) {
  int upper = enabled && mode;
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
  use(b, a, n, rep + 1, 4);
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
  CHECKSUM(r, 4);
}
