// A block resets its running counter only under a flag.
// expect: refuse not-fusable
// ranks: 2
#include "twice.h"

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  long r[4] = {0, 0, 0, 0};
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep) + 5;
  long *t = (long *)calloc(4 * n * n, sizeof *t);
  int k = 0, restart = rep;
#pragma shingle overlap
  {
    if (restart)
      k = 0;
    for (int i = 0; i < n; i++)
      t[k++] = payload(rank, i, rep);
    for (int i = 0; i < n; i++)
      a[i] = t[i] + 1;
  }
  MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  r[0] = k;
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
  CHECKSUM(r, 4);
}
