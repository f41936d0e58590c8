// An edited template also serves a caller whose bound is a double.
// expect: rewritten
// ranks: 2
#include "twice.h"
template <class T> static void ramp(long *out, T limit) {
  for (int i = 0; i < limit; i++)
    out[i] = i * 3 + rank;
}

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep) + 5;
#pragma shingle overlap
  ramp(a, n);
  MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  ramp(b, 10.5);
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
}
