// RUN: %verify
#include "program.h"

void barrier_in_the_loop(void) {
  // expected-warning@+1 {{'MPI_Barrier' would be called while the message is under way [shingle-other-mpi-call]}}
#pragma shingle overlap
  for (int i = 0; i < n; i++) {
    a[i] = i;
    MPI_Barrier(comm); // expected-note {{remove the barrier}}
  }
  MPI_Allgather(a, n, MPI_DOUBLE, b, n, MPI_DOUBLE, comm);
}

static void poll(void) {
  int waiting;
  MPI_Iprobe(left, 0, comm, &waiting, MPI_STATUS_IGNORE); // expected-note {{move it above the pragma}}
}

void probe_in_a_callee(void) {
  // expected-warning@+1 {{'MPI_Iprobe' would be called while the message is under way [shingle-other-mpi-call]}}
#pragma shingle overlap
  for (int i = 0; i < n; i++) {
    a[i] = i;
    poll();
  }
  MPI_Allgather(a, n, MPI_DOUBLE, b, n, MPI_DOUBLE, comm);
}

void feeds_a_wait(MPI_Request *request) {
  // expected-warning@+1 {{the next MPI call is 'MPI_Wait', which a loop cannot feed [shingle-other-mpi-call]}}
#pragma shingle overlap
  for (int i = 0; i < n; i++)
    a[i] = i;
  MPI_Wait(request, MPI_STATUS_IGNORE); // expected-note {{the call that starts}}
}
