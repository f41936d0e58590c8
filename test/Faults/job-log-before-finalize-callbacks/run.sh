#!/bin/bash
# MPI_Finalize first runs the callbacks of MPI_COMM_SELF, which may communicate. The log's reduction must not come before them.
# shellcheck source=test/Faults/common.sh
source "$(dirname "$0")/../common.sh"

cat > a.c <<'END'
#include <mpi.h>
#include <stdio.h>
static int goodbye(MPI_Comm comm, int key, void *value, void *state) {
  return MPI_Send(NULL, 0, MPI_INT, 1, 0, MPI_COMM_WORLD);
}
int main(int argc, char **argv) {
  int rank, key;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0) {
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, goodbye, &key, NULL);
    MPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
  } else {
    MPI_Recv(NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    puts("the server stops");
  }
  MPI_Finalize();
  return 0;
}
END
timeout 120 mpicc.mpich a.c -o a || wrong "the control failed"
shingle-profile -q -- timeout 120 mpiexec.mpich -n 2 ./a || wrong "the control failed"
shingle-profile -q --log jobs.log -- timeout 120 mpiexec.mpich -n 2 ./a || wrong "the job hangs under --log"
