// An edited template also serves a caller whose loop variable is a double.
// expect: rewritten
// ranks: 2
#include "twice.h"
template <class T> static void sample(long *out, T lo, T hi) {
  for (T x = lo; x < hi; x++)
    out[(int)x] = (long)(x * 10) + rank;
}

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep) + 5;
#pragma shingle overlap
  sample(a, 0, n);
  MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  sample(b, 0.5, 20.0);
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
}
