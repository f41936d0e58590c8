// The `omp single` beside the `omp for` runs again for each strip, so the sum is wrong.
// expect: refuse openmp
// ranks: 2
// flags: -fopenmp
#include "case.h"

static int rank, ranks;

static void test(int rep) {
  int n = 1000;
  long *a = calloc(n, sizeof *a), *b = calloc(n * ranks, sizeof *b);
  long sum = 0;
#pragma shingle overlap
#pragma omp parallel
  {
#pragma omp single
    sum = 0;
#pragma omp for reduction(+ : sum)
    for (int i = 0; i < n; i++) {
      a[i] = payload(rank, i, rep);
      sum += a[i];
    }
  }
  MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(b, n * ranks);
  long total = sum; CHECKSUM(&total, 1);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  for (int rep = 0; rep < 2; rep++)
    test(rep);
  MPI_Finalize();
  return 0;
}
