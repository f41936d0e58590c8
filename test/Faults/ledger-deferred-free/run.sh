#!/bin/bash
# MPICH runs a communicator's delete callbacks when its last request goes, so at different times on different ranks.
# shellcheck source=test/Faults/common.sh
source "$(dirname "$0")/../common.sh"

cat > a.c <<'END'
#include <mpi.h>
static long mine[1000], all[2000];
int main(int argc, char **argv) {
  int rank, note;
  MPI_Comm comm;
  MPI_Request kept;
  MPI_Init(&argc, &argv);
  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  MPI_Comm_rank(comm, &rank);
  if (rank == 0)
    MPI_Recv_init(&note, 1, MPI_INT, 1, 0, comm, &kept);
#pragma shingle overlap
  for (int i = 0; i < 1000; i++)
    mine[i] = i;
  MPI_Allgather(mine, 1000, MPI_LONG, all, 1000, MPI_LONG, comm);
  MPI_Comm_free(&comm);
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 0)
    MPI_Request_free(&kept);
  return MPI_Finalize();
}
END
timeout 120 shingle-cc mpicc.mpich a.c -o a || wrong "the control failed"
export SHINGLE_MODE=stream
timeout 120 mpiexec.mpich -n 2 ./a || wrong "the control failed"
SHINGLE_TRANSPORT=ledger timeout 120 mpiexec.mpich -n 2 ./a || wrong "the job hangs with the ledger"
