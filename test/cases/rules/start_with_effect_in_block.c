// A block's loop starts at a call that counts its uses.
// expect: refuse not-fusable
// ranks: 2
#include "twice.h"

static long passes;
static int begin_pass(void) {
  passes++;
  return 0;
}

static void test(int rep) {
  int n = 2000;
  long *a = calloc(n * ranks, sizeof *a), *b = calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep);
  long *t = calloc(n, sizeof *t);
#pragma shingle overlap
  {
    for (int i = begin_pass(); i < n; i++)
      t[i] = payload(rank, i, rep) + 5;
    for (int i = 0; i < n; i++)
      a[i] = t[i];
  }
  MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  b[0] = passes;
  CHECKSUM(b, n * ranks);
}
