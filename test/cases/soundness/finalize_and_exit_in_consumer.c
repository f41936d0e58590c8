// Every rank finds the same stop mark in broadcast data, ends MPI cleanly and exits.
// expect: refuse other-mpi-call
// ranks: 2
#include "case.h"

int main(int argc, char **argv) {
  int rank, ranks;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);

  int n = 4000, status = argc - 1;
  long *table = calloc(n, sizeof *table), *copy = calloc(n, sizeof *copy);
  for (int i = 0; rank == 0 && i < n; i++)
    table[i] = i == n - 10 ? -1 : i;
  if (rank == 0)
    printf("checking\n");
#pragma shingle overlap
  MPI_Bcast(table, n, MPI_LONG, 0, MPI_COMM_WORLD);
  for (int i = 0; i < n; i++) {
    if (table[i] < 0) {
      MPI_Finalize();
      exit(status);
    }
    copy[i] = table[i];
  }
  CHECKSUM(copy, n);
  MPI_Finalize();
  return 0;
}
