// lgamma writes a global, which the last iteration must set.
// expect: rewritten
// ranks: 2
// flags: -Wl,--no-as-needed -lm
#include "twice.h"
#include <math.h>

static double argument(int i) { return i == 1 ? -0.5 : 2.5; }

static void test(int rep) {
  int n = 2000;
  long *a = calloc(n * ranks, sizeof *a), *b = calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep);
#pragma shingle overlap
  MPI_Sendrecv(a + n - 1, 1, MPI_LONG, 1 - rank, 0, a, 1, MPI_LONG, 1 - rank, 0, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
  for (int i = 1; i < n; i++)
    b[i] = a[i - 1] + (long)lgamma(argument(i));
  b[0] = signgam;
  CHECKSUM(b, n * ranks);
}
