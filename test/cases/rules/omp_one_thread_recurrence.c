// A shared loop with one thread may carry a dependence.
// expect: rewritten
// ranks: 2
// flags: -fopenmp
#include "twice.h"

static void test(int rep) {
  int n = 2000;
  long *a = calloc(n * ranks, sizeof *a), *b = calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep);
#pragma shingle overlap
  MPI_Sendrecv(a + n - 1, 1, MPI_LONG, 1 - rank, 0, a, 1, MPI_LONG, 1 - rank, 0, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
#pragma omp parallel for num_threads(1)
  for (int i = 1; i < n; i++)
    b[i] = b[i - 1] + a[i - 1];
  CHECKSUM(b, n * ranks);
}
