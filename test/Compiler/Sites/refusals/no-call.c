// RUN: %verify
#include "program.h"

void nothing_follows(void) {
  // expected-warning@+1 {{no MPI call that can be streamed follows it in the same block [shingle-no-call]}}
#pragma shingle overlap
  for (int i = 0; i < n; i++) // expected-note {{put the pragma there}}
    a[i] = i;
}

void call_is_past_an_outer_loop(void) {
  for (int t = 0; t < m; t++) {
  // expected-warning@+1 {{no MPI call that can be streamed follows it in the same block [shingle-no-call]}}
#pragma shingle overlap
    for (int i = 0; i < n; i++) // expected-note {{put the pragma there}}
      a[i] += t;
  }
  MPI_Allgather(a, n, MPI_DOUBLE, b, n, MPI_DOUBLE, comm);
}

void call_has_a_loop_of_its_own(void) {
  // expected-warning@+1 {{'MPI_Bcast' is called in a loop of its own [shingle-no-call]}}
#pragma shingle overlap
  for (int i = 0; i < n; i++)
    a[i] = i;
  for (int p = 0; p < ranks; p++)
    MPI_Bcast(a + p * m, m, MPI_DOUBLE, p, comm); // expected-note {{in one call}}
}

void never_waits(MPI_Request *request) {
  // expected-warning@+1 {{no 'MPI_Wait' or 'MPI_Waitall' follows at once [shingle-no-call]}}
#pragma shingle overlap
  MPI_Irecv(a, n, MPI_DOUBLE, left, 0, comm, request); // expected-note {{wait right after}}
  for (int i = 0; i < n; i++)
    b[i] = i;
}

void only_waits(MPI_Request *request) {
  // expected-warning@+1 {{the requests were started before the pragma [shingle-no-call]}}
#pragma shingle overlap reads(a[i])
  MPI_Wait(request, MPI_STATUS_IGNORE); // expected-note {{on the first 'MPI_Irecv'}}
  for (int i = 0; i < n; i++)
    b[i] = a[i];
}

void call_is_of_another_kind(void) {
  // expected-warning@+1 {{'MPI_Bsend' is not among the calls that can be streamed [shingle-no-call]}}
#pragma shingle overlap
  for (int i = 0; i < n; i++)
    a[i] = i;
  MPI_Bsend(a, n, MPI_DOUBLE, right, 0, comm); // expected-note {{use a collective}}
}

void marked_call_is_of_another_kind(MPI_Message *message) {
  // expected-warning@+1 {{call is not overlapped: 'MPI_Mrecv' is not among}}
#pragma shingle overlap
  MPI_Mrecv(b, n, MPI_DOUBLE, message, MPI_STATUS_IGNORE); // expected-note {{use a collective}}
  for (int i = 0; i < n; i++)
    a[i] = b[i];
}

void call_in_another_file(void) {
  // expected-warning@+1 {{no MPI call that can be streamed follows}}
#pragma shingle overlap
  for (int i = 0; i < n; i++)
    a[i] = i;
  tidy(); // expected-note {{if the call is in 'tidy'}}
}

void match_would_not_help(void) {
  // expected-warning@+1 {{'MPI_Send' is called in a loop of its own [shingle-no-call]}}
#pragma shingle overlap writes(a[i])
  for (int i = 0; i < n; i++)
    a[i] = i;
  for (int p = 0; p < ranks; p++)
    MPI_Send(a + p * m, m, MPI_DOUBLE, p, 0, comm); // expected-note {{in one call}}
}
