// A goto crosses the variables that a running counter in a block needs.
// expect: rewritten
// ranks: 2
#include "twice.h"

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep);
  long *t = (long *)calloc(n, sizeof *t);
  if (!t)
    goto done;
#pragma shingle overlap
  {
    for (int i = 0; i < n; i++)
      t[i] = payload(rank, i, rep) + 5;
    int k = 0;
    for (int p = 0; p < ranks; p++)
      for (int i = 0; i < n; i++)
        a[k++] = t[i] + p;
  }
  MPI_Alltoall(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
done:
  free(t);
  CHECKSUM(b, n * ranks);
}
