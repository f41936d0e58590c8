// Each thread keeps a private sum in a parallel region, and adds it in after the shared loop.
// expect: refuse openmp
// ranks: 2
// flags: -fopenmp
#include "case.h"

int main(int argc, char **argv) {
  int rank, ranks;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);

  int n = 1000;
  double total = 0, part;
  long *mine = calloc(n, sizeof *mine), *all = calloc(ranks * n, sizeof *all);
#pragma shingle overlap
#pragma omp parallel private(part)
  {
    part = 1;
#pragma omp for
    for (int i = 0; i < n; i++) {
      mine[i] = payload(rank, i, 0);
      part += i;
    }
#pragma omp atomic
    total += part;
  }
  MPI_Allgather(mine, n, MPI_LONG, all, n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(all, ranks * n);
  CHECKSUM(&total, 1);
  MPI_Finalize();
  return 0;
}
