// A ring's cursor is a bit-field that wraps.
// expect: refuse unknown-write
// ranks: 2
#include "twice.h"

struct ring {
  unsigned head : 10;
};

static void test(int rep) {
  int n = 2000;
  long *a = calloc(n * ranks, sizeof *a), *b = calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep);
  struct ring r = {0};
#pragma shingle overlap
  for (int i = 0; i < n; i++)
    a[r.head = i] = payload(rank, i, rep) + 5;
  MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(b, n * ranks);
}
