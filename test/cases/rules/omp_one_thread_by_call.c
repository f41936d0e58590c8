// The program sets one thread for a sweep with a recurrence.
// expect: rewritten
// ranks: 2
// flags: -fopenmp
#include "twice.h"
#include <omp.h>

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep) + 5;
  omp_set_num_threads(1);
#pragma shingle overlap
  MPI_Sendrecv(a + n - 1, 1, MPI_LONG, (rank + 1) % ranks, 0, a, 1, MPI_LONG,
               (rank + ranks - 1) % ranks, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
#pragma omp parallel for
  for (int i = 1; i < n - 1; i++)
    a[i] = (a[i - 1] + a[i + 1]) % 1000003;
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
}
