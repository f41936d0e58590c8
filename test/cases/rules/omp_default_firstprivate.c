// default(firstprivate) restarts a counter in each strip.
// expect: refuse openmp
// ranks: 2
// flags: -fopenmp
#include "twice.h"

static void test(int rep) {
  int n = 2000;
  long *a = calloc(n * ranks, sizeof *a), *b = calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep);
  long serial = 0;
#pragma shingle overlap
#pragma omp parallel for default(firstprivate) num_threads(1)
  for (int i = 0; i < n; i++)
    a[i] = serial++;
  MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(b, n * ranks);
}
