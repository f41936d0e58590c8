// Two fused loops call libm, and errno is read afterwards.
// expect: refuse not-fusable
// ranks: 2
// flags: -Wl,--no-as-needed -lm
#include "twice.h"
#include <errno.h>
#include <math.h>

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep) + 5;
  double *x = calloc(n, sizeof *x), *y = calloc(n, sizeof *y);
  for (int i = 0; i < n; i++)
    x[i] = i == n - 1 ? -1 : i == 3 ? 1000 : 1;
  errno = 0;
#pragma shingle overlap
  {
    for (int i = 0; i < n; i++)
      y[i] = sqrt(x[i]);
    for (int i = 0; i < n; i++)
      a[i] = (exp(x[i]) > 5) + (y[i] > 1);
  }
  int code = errno;
  MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  b[0] = code;
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
}
