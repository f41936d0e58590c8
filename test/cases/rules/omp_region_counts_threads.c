// A region's reduction counts the threads once for each strip.
// expect: refuse openmp
// ranks: 2
// flags: -fopenmp
#include "twice.h"

static void test(int rep) {
  int n = 2000;
  long *a = calloc(n * ranks, sizeof *a), *b = calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep);
  int threads = 0;
#pragma shingle overlap
#pragma omp parallel reduction(+ : threads)
  {
    threads = 1;
#pragma omp for
    for (int i = 0; i < n; i++)
      a[i] = payload(rank, i, rep) + 5;
  }
  MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  b[0] = threads;
  CHECKSUM(b, n * ranks);
}
