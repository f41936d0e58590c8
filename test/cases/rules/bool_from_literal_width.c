// A helper turns a literal halo width into a flag, and shifts by the flag.
// expect: rewritten
// ranks: 2
#include "twice.h"
#include <stdbool.h>
static void fill(long *u, int n, int halo, int rep) {
  bool padded = halo;
  for (int i = 0; i < n / 2; i++)
    u[padded * (n / 2) + i] = payload(rank, i, rep);
}

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  long r[4] = {0, 0, 0, 0};
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep) + 5;
#pragma shingle overlap
  fill(a, n, 2, rep);
  MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
  CHECKSUM(r, 4);
}
