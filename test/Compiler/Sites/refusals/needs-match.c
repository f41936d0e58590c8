// RUN: %verify
#include "program.h"

void streamed_send(void) {
  // expected-warning@+1 {{the far end of 'MPI_Send' expects one whole message [shingle-needs-match]}}
#pragma shingle overlap
  for (int i = 0; i < n; i++)
    a[i] = i;
  MPI_Send(a, n, MPI_DOUBLE, right, 0, comm); // expected-note {{the same 'match(id)'}}
}

void fused_sends(void) {
  // expected-warning@+1 {{the far end expects each message by itself [shingle-needs-match]}}
#pragma shingle overlap
  for (int i = 0; i < n; i++)
    MPI_Send(a + i, 1, MPI_DOUBLE, right, 0, comm); // expected-note {{the same 'match(id)'}}
}

void feeds_a_request(MPI_Request *request) {
  // expected-warning@+1 {{the far end of 'MPI_Isend' expects one whole message [shingle-needs-match]}}
#pragma shingle overlap
  for (int i = 0; i < n; i++)
    a[i] = i;
  MPI_Isend(a, n, MPI_DOUBLE, right, 0, comm, request); // expected-note {{the same 'match(id)'}}
}
