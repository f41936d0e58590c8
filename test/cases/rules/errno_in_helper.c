// A helper of the site's function reads errno after a reordered loop.
// expect: rewritten
// ranks: 2
// flags: -Wl,--no-as-needed -lm
#include "twice.h"
#include <errno.h>
#include <math.h>
static int last_error(void) { return errno; }

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep) + 5;
  double *x = calloc(n, sizeof *x), *y = calloc(n, sizeof *y);
  for (int i = 0; i < n; i++)
    x[i] = i == 1 ? -1 : i == 900 ? 0 : 1;
#pragma shingle overlap
  MPI_Sendrecv(a + n - 1, 1, MPI_LONG, (rank + 1) % ranks, 0, a, 1, MPI_LONG,
               (rank + ranks - 1) % ranks, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  for (int i = 1; i < n; i++) {
    y[i] = log(x[i]);
    b[i] = a[i - 1];
  }
  b[0] = last_error();
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
}
