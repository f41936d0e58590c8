// libm stores through a pointer that is cast from void.
// expect: rewritten
// ranks: 2
#include "twice.h"
#include <cmath>

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  long r[4] = {0, 0, 0, 0};
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep) + 5;
  void *where = &r[1];
#pragma shingle overlap
  for (int i = 0; i < n; i++)
    a[i] = (long)(100 * frexp(i + 1.5, (int *)where));
  MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
  CHECKSUM(r, 4);
}
