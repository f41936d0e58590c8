// Two threads stream at once, from the same sites, on separate communicators.
//
// RUN: %mpicc -O1 -Wall -Werror -pthread %shingle_cflags %s %shingle_libs -o %t
// RUN: env SHINGLE_TILE=8K SHINGLE_REPORT=- %mpiexec -n 2 %t 2>&1 | FileCheck %s
// CHECK-DAG: producer {{.*}} 50 50
// CHECK-DAG: consumer {{.*}} 48 48
// RUN: env SHINGLE_TILE=8K SHINGLE_CHECK=1 %mpiexec -n 2 %t
// RUN: %mpiexec -n 2 %t
#include "Inputs/trial.h"

#include <pthread.h>
#include <unistd.h>

static MPI_Comm comms[2];

// The ranks finish making the two channels' communicators in opposite orders.
int MPI_Comm_split(MPI_Comm comm, int color, int key, MPI_Comm *made) {
  int own, code = PMPI_Comm_split(comm, color, key, made);
  MPI_Comm_rank(MPI_COMM_WORLD, &own);
  if (comm == comms[own % 2])
    usleep(50000);
  return code;
}

// The threads are at different operations, and free their channels themselves.
static void *stream(void *comm) {
  int first = comm == comms ? 0 : 3;
  for (int number = first; number < first + 4 * OPS; number++) {
    struct trial t = nth_trial(number, 4000);
    t.comm = *(MPI_Comm *)comm;
    run_trial(t);
  }
  MPI_Comm_free(comm);
  return NULL;
}

int main(int argc, char **argv) {
  start(&argc, &argv);
  pthread_t thread;
  MPI_Comm_dup(WORLD, &comms[0]);
  MPI_Comm_dup(WORLD, &comms[1]);
  pthread_create(&thread, NULL, stream, &comms[0]);
  stream(&comms[1]);
  pthread_join(thread, NULL);
  run_trial(nth_trial(ALLGATHER, 4000)); // Gathers the report on one rank.
  MPI_Finalize();
}
