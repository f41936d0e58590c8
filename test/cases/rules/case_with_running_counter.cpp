// A case label follows a block with a running counter.
// expect: rewritten
// ranks: 2
#include "twice.h"

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep);
  long *t = (long *)calloc(n, sizeof *t);
  switch (rep) {
  case 0:
#pragma shingle overlap
  {
    for (int i = 0; i < n; i++)
      t[i] = payload(rank, i, rep) + 5;
    int k = 0;
    for (int i = 0; i < n; i++)
      a[k++] = t[i];
  }
    MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
    break;
  default:
    b[0] = 1;
  }
  CHECKSUM(b, n * ranks);
}
