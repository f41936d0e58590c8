// A consumer is a parallel region that calls a helper with an orphaned omp for.
// expect: rewritten
// ranks: 2
// flags: -fopenmp
#include "twice.h"

static void use(const long *a, long *b, int n) {
#pragma omp for
  for (int i = 0; i < n; i++)
    b[i] = a[i] + 1;
}

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep);
#pragma shingle overlap
  MPI_Bcast(a, n, MPI_LONG, 0, MPI_COMM_WORLD);
#pragma omp parallel
  {
    use(a, b, n);
  }
  CHECKSUM(b, n);
}
