// fill_n with a negative count returns its first argument.
// expect: rewritten
// ranks: 2
#include "twice.h"
#include <algorithm>

static int width = 4;

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep);
  int used = 604;
#pragma shingle overlap
  for (int i = 0; i < n; i++) {
    long *p = std::fill_n(a + i, width - used, 0L);
    *p = payload(rank, i, rep) + 5;
  }
  MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(b, n * ranks);
}
