// MPI traffic really crosses the limited link: 2.5 MB cannot pass at 100 Mbit/s
// in much less than 0.2 s. Load can only make it slower.
//
// REQUIRES: throttle
// RUN: %mpicc %s -o %t
// RUN: shingle-throttle --rate '100 Mbit/s' -- %mpiexec -n 2 %t | FileCheck %s
// RUN: %if openmpi %{ %openmpi_cc %s -o %t.openmpi %}
// RUN: %if openmpi %{ shingle-throttle --rate 0.1gbit -- \
// RUN:   %openmpi_exec -n 2 %t.openmpi | FileCheck %s %}
// CHECK: limited
#include <mpi.h>
#include <stdio.h>

static char message[2500000];

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  double start = MPI_Wtime();
  MPI_Bcast(message, sizeof message, MPI_CHAR, 0, MPI_COMM_WORLD);
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 0)
    puts(MPI_Wtime() - start > 0.17 ? "limited" : "too fast");
  MPI_Finalize();
}
