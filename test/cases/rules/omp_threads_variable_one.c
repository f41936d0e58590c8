// A sweep with a recurrence asks for one thread through a variable.
// expect: rewritten
// ranks: 2
// flags: -fopenmp
#include "twice.h"

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep) + 5;
  int in_place = rep >= 0, threads = in_place ? 1 : 2;
  long *out = in_place ? a : b;
#pragma shingle overlap
  MPI_Sendrecv(a + n - 1, 1, MPI_LONG, (rank + 1) % ranks, 0, a, 1, MPI_LONG,
               (rank + ranks - 1) % ranks, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
#pragma omp parallel for num_threads(threads)
  for (int i = 1; i < n - 1; i++)
    out[i] = (a[i - 1] + a[i + 1]) % 1000003;
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
}
