// A block resets a running counter after the loop that uses it.
// expect: refuse not-fusable
// ranks: 2
#include "twice.h"

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  long r[4] = {0, 0, 0, 0};
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep) + 5;
  long *t = (long *)calloc(2 * n, sizeof *t);
  int k = 8;
#pragma shingle overlap
  {
    for (int i = 0; i < n; i++)
      t[k++] = payload(rank, i, rep);
    k = 0;
    for (int i = 0; i < n; i++)
      a[i] = t[i + 8] + 1;
  }
  MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(t, 2 * n);
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
  CHECKSUM(r, 4);
}
