// A thread's partial sum in an array is folded in once for each strip, so it rounds otherwise.
// expect: refuse openmp
// ranks: 2
// flags: -fopenmp
#include "case.h"

static int rank, ranks;

static void test(int rep) {
  int n = 1000;
  long *a = calloc(n, sizeof *a), *b = calloc(n * ranks, sizeof *b);
  double total = 0.1;
#pragma shingle overlap
#pragma omp parallel num_threads(1)
  {
    double part[1] = {0};
#pragma omp for
    for (int i = 0; i < n; i++) { a[i] = payload(rank, i, rep); part[0] += 1.0 / (i + 1); }
#pragma omp critical
    total += part[0];
  }
  MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(b, n * ranks);
  double o = total; CHECKSUM(&o, 1);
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
