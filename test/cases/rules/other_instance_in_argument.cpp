// An argument calls another instance of the template that holds the loop.
// expect: refuse conflict
// ranks: 2
#include "twice.h"

template <class T> static long fill(T *to, int n, long seed) {
  for (int i = 0; i < n; i++)
    to[i] = (T)(seed + i);
  return seed + 1;
}

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep);
  int *scratch = (int *)calloc(n, sizeof(int));
#pragma shingle overlap
  fill(a, n, fill(scratch, n, rank + rep));
  MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(b, n * ranks);
}
