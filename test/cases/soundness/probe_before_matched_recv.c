// The receiver sizes its buffer with MPI_Probe and MPI_Get_count before a matched receive.
// expect: rewritten
// ranks: 2
#include "case.h"

int main(int argc, char **argv) {
  int rank, ranks;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);

  int n = 5000, count = 0;
  long *data = calloc(n, sizeof *data);
  if (rank == 0) {
#pragma shingle overlap match(m)
    for (int i = 0; i < n; i++)
      data[i] = payload(rank, i, 0);
    MPI_Send(data, n, MPI_LONG, 1, 7, MPI_COMM_WORLD);
  } else {
    MPI_Status status;
    MPI_Probe(0, 7, MPI_COMM_WORLD, &status);
    MPI_Get_count(&status, MPI_LONG, &count);
#pragma shingle overlap match(m)
    MPI_Recv(data, count, MPI_LONG, 0, 7, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  CHECKSUM(&count, 1);
  CHECKSUM(data, n);
  MPI_Finalize();
  return 0;
}
