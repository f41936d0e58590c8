// The range check (unsigned)i < n picks the row for a negative index.
// expect: rewritten
// ranks: 2
#include "twice.h"

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  int first = -50, last = 200;
  unsigned inner = 200;
#pragma shingle overlap
  for (int i = first; i < last; i++) {
    int row = (unsigned)i < inner ? i : i + 250;
    for (int j = 0; j < 8; j++)
      a[row * 8 + j] = payload(rank, row + j, rep);
  }
  MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(b, n * ranks);
}
