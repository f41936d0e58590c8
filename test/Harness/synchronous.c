// The launcher that other tests rely on to find hangs does find them: a small
// send completes before it is received, unless sends are synchronous.
//
// RUN: %mpicc %s -o %t
// RUN: %mpiexec -n 2 %t buffered | FileCheck %s --check-prefix=BUFFERED
// RUN: %mpiexec_sync -n 2 %t | FileCheck %s --check-prefix=SYNCHRONOUS
// BUFFERED: completed unreceived: 1
// SYNCHRONOUS: completed unreceived: 0
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int rank, value = 0, done = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Request request = MPI_REQUEST_NULL;
  if (rank == 0) {
    MPI_Isend(&value, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, &request);
    for (int poll = 0; !done && (poll < 100 || argc > 1); poll++)
      MPI_Test(&request, &done, MPI_STATUS_IGNORE);
    printf("completed unreceived: %d\n", done);
  }
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 1)
    MPI_Recv(&value, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Finalize();
}
