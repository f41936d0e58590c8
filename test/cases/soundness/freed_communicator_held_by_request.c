// One rank still owns an inactive persistent request on a communicator that all have freed.
// expect: rewritten
// ranks: 2
#include "case.h"

int main(int argc, char **argv) {
  int rank, ranks;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);

  int n = 1000, note = 0;
  long *mine = calloc(n, sizeof *mine), *all = calloc(ranks * n, sizeof *all);
  MPI_Comm comm;
  MPI_Request listening;
  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  if (rank == 0) {
    MPI_Recv_init(&note, 1, MPI_INT, 1, 0, comm, &listening);
    MPI_Start(&listening);
    MPI_Wait(&listening, MPI_STATUS_IGNORE);
  } else if (rank == 1) {
    MPI_Send(&n, 1, MPI_INT, 0, 0, comm);
  }
#pragma shingle overlap
  for (int i = 0; i < n; i++)
    mine[i] = payload(rank, i, 0);
  MPI_Allgather(mine, n, MPI_LONG, all, n, MPI_LONG, comm);
  MPI_Comm_free(&comm);
  CHECKSUM(all, ranks * n);
  MPI_Finalize();
  return 0;
}
