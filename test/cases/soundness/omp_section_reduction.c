// A reduction over an array section combines all of the section as each construct ends.
// expect: rewritten
// ranks: 2
// flags: -fopenmp
#include "case.h"

int main(int argc, char **argv) {
  int rank, ranks;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);

  int n = 4096;
  long *best = calloc(n, sizeof *best);
  for (int i = 0; rank == 0 && i < n; i++)
    best[i] = payload(0, i, 0);
#pragma shingle overlap
  MPI_Bcast(best, n, MPI_LONG, 0, MPI_COMM_WORLD);
#pragma omp parallel for reduction(max : best[0:n])
  for (int i = 0; i < n; i++)
    best[i] = best[i] > i * 5000L ? best[i] : i * 5000L;
  CHECKSUM(best, n);
  MPI_Finalize();
  return 0;
}
