// An OpenMP clause holds an expression, which is evaluated once for the construct.
// expect: refuse openmp
// ranks: 2
// flags: -fopenmp
#include "case.h"

static int asked;

static int team(void) {
  asked++;
  return 2;
}

int main(int argc, char **argv) {
  int rank, ranks;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);

  int n = 4000;
  long *mine = calloc(n, sizeof *mine), *all = calloc(ranks * n, sizeof *all);
#pragma shingle overlap
#pragma omp parallel for num_threads(team())
  for (int i = 0; i < n; i++)
    mine[i] = payload(rank, i, 0);
  MPI_Allgather(mine, n, MPI_LONG, all, n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(all, ranks * n);
  CHECKSUM(&asked, 1);
  MPI_Finalize();
  return 0;
}
