// Under schedule(static, 1) each of two threads carries its own recurrence.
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
#pragma omp parallel for num_threads(2) schedule(static, 1)
  for (int i = 2; i < n; i++)
    b[i] = b[i - 2] + a[i - 2];
  CHECKSUM(b, n * ranks);
}
