// A helper with an orphaned omp for is the producer.
// expect: rewritten
// ranks: 2
// flags: -fopenmp
#include "twice.h"

static void make(long *a, int n, int rep) {
#pragma omp for
  for (int i = 0; i < n; i++)
    a[i] = payload(rank, i, rep);
}

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
#pragma shingle overlap
#pragma omp parallel
  make(a, n, rep);
  MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(b, n * ranks);
}
