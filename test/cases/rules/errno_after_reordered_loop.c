// errno is that of the last failing call.
// expect: rewritten
// ranks: 2
// flags: -Wl,--no-as-needed -lm
#include "twice.h"
#include <errno.h>
#include <math.h>

static void test(int rep) {
  int n = 2000;
  long *a = calloc(n * ranks, sizeof *a), *b = calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep);
  double *x = calloc(n, sizeof *x), *y = calloc(n, sizeof *y);
  for (int i = 0; i < n; i++)
    x[i] = i == 1 ? -1 : i == 900 ? 0 : 1;
  errno = 0;
#pragma shingle overlap
  MPI_Sendrecv(a + n - 1, 1, MPI_LONG, 1 - rank, 0, a, 1, MPI_LONG, 1 - rank, 0, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
  for (int i = 1; i < n; i++) {
    y[i] = log(x[i]);
    b[i] = a[i - 1];
  }
  b[0] = errno;
  CHECKSUM(b, n * ranks);
}
