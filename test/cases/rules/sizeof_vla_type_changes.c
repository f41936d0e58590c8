// The size of a variable-length type is taken for a constant.
// expect: refuse unknown-write
// ranks: 2
#include "twice.h"

static void test(int rep) {
  int n = 2000;
  long *a = calloc(n * ranks, sizeof *a), *b = calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep);
  int len = 1;
  long row[100];
#pragma shingle overlap
  for (int i = 0; i < n / 100; i++) {
    len = 100;
    for (int j = 0; j < len; j++)
      row[j] = payload(rank, i, rep) + 5 + j;
    memcpy(a + i * 100, row, sizeof(long[len]));
  }
  MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(b, n * ranks);
}
