// The step of the shared loop is a private variable that the region sets.
// expect: refuse loop-form
// ranks: 2
// flags: -fopenmp
#include "twice.h"

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep) + 5;
  int step = 1;
#pragma shingle overlap
#pragma omp parallel private(step)
  {
    step = 2;
#pragma omp for
    for (int i = 0; i < n; i += step)
      a[i] = payload(rank, i, rep);
  }
  MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
}
