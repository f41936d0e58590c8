// Which non-blocking calls count as blocking ones, which barriers a consumer passes, and forwarding.
// RUN: %verify
#include "program.h"

void may_communicate(void);

void waits_for_another_too(MPI_Request *requests) {
  // expected-warning@+1 {{'MPI_Waitall' may not get just the requests that were started here [shingle-no-call]}}
#pragma shingle overlap match(m)
  for (int i = 0; i < n; i++)
    a[i] = i;
  MPI_Irecv(b, n, MPI_DOUBLE, left, 0, comm, &requests[0]);
  MPI_Isend(a, n, MPI_DOUBLE, right, 0, comm, &requests[1]);
  MPI_Waitall(3, requests, MPI_STATUSES_IGNORE); // expected-note {{their requests alone}}
}

void leaves_the_send(MPI_Request *requests) {
  // expected-warning@+1 {{no wait for 'MPI_Isend' follows at once}}
#pragma shingle overlap match(m)
  for (int i = 0; i < n; i++)
    a[i] = i;
  MPI_Irecv(b, n, MPI_DOUBLE, left, 0, comm, &requests[0]);
  MPI_Isend(a, n, MPI_DOUBLE, right, 0, comm, &requests[1]); // expected-note {{right after}}
  MPI_Wait(requests, MPI_STATUS_IGNORE);
}

void counter_is_not_known(MPI_Request *requests, int count) {
  // expected-warning@+1 {{it is not known which request 'MPI_Irecv' sets}}
#pragma shingle overlap match(m)
  for (int i = 0; i < n; i++)
    a[i] = i;
  MPI_Irecv(b, n, MPI_DOUBLE, left, 0, comm, &requests[count++]); // expected-note {{count them from 0}}
  MPI_Isend(a, n, MPI_DOUBLE, right, 0, comm, &requests[count++]);
  MPI_Waitall(count, requests, MPI_STATUSES_IGNORE);
}

// The posted receive would have gone on during the barrier, and a matched one does not.
void barrier_after_the_receive(MPI_Request *requests) {
  MPI_Irecv(b, n, MPI_DOUBLE, left, 0, comm, &requests[0]);
  MPI_Barrier(comm); // expected-note {{ahead of the requests}}
  // expected-error@+1 {{loop cannot be an end of its match: 'MPI_Barrier' stands between 'MPI_Irecv' and its wait}}
#pragma shingle overlap match(m)
  for (int i = 0; i < n; i++)
    a[i] = i;
  MPI_Isend(a, n, MPI_DOUBLE, right, 0, comm, &requests[1]);
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
}

void waits_sometimes(MPI_Request *request) {
  // expected-warning@+1 {{'MPI_Wait' may not get just the requests}}
#pragma shingle overlap
  for (int i = 0; i < n; i++)
    a[i] = i;
  MPI_Ibcast(a, n, MPI_DOUBLE, 0, comm, request);
  if (m > 0)
    MPI_Wait(request, MPI_STATUS_IGNORE); // expected-note {{right after}}
}

void calls_before_the_wait(MPI_Request *request) {
  // expected-warning@+1 {{a call that may communicate stands between 'MPI_Ibcast' and its wait}}
#pragma shingle overlap
  for (int i = 0; i < n; i++)
    a[i] = i;
  MPI_Ibcast(a, n, MPI_DOUBLE, 0, comm, request);
  may_communicate(); // expected-note {{past their waits}}
  MPI_Wait(request, MPI_STATUS_IGNORE);
}

void leaves_before_the_wait(MPI_Request *request) {
  // expected-warning@+1 {{a jump stands between 'MPI_Ibcast' and its wait}}
#pragma shingle overlap
  for (int i = 0; i < n; i++)
    a[i] = i;
  MPI_Ibcast(a, n, MPI_DOUBLE, 0, comm, request);
  if (m > 0)
    return; // expected-note {{past their waits}}
  MPI_Wait(request, MPI_STATUS_IGNORE);
}

// Another rank may come to the two communicators in the other order.
void two_communicators(MPI_Comm other, MPI_Request *requests) {
  // expected-warning@+1 {{a call on another communicator stands between 'MPI_Ibcast' and its wait}}
#pragma shingle overlap
  MPI_Ibcast(a, n, MPI_DOUBLE, 0, comm, &requests[0]);
  MPI_Ibcast(b, n, MPI_DOUBLE, 0, other, &requests[1]); // expected-note {{past their waits}}
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  for (int i = 0; i < n; i++)
    b[i] += a[i];
}

// Its other ranks may be in a barrier that is not rewritten.
void barrier_of_other_ranks(MPI_Comm other) {
  // expected-warning@+1 {{'MPI_Barrier' would be called while the message is under way}}
#pragma shingle overlap
  MPI_Bcast(a, n, MPI_DOUBLE, 0, comm);
  MPI_Barrier(other); // expected-note {{barrier}}
  for (int i = 0; i < n; i++)
    b[i] = a[i];
}

void barrier_in_a_branch(void) {
  // expected-warning@+1 {{'MPI_Barrier' would be called while the message is under way}}
#pragma shingle overlap
  MPI_Bcast(a, n, MPI_DOUBLE, 0, comm);
  if (m > 0)
    MPI_Barrier(comm); // expected-note {{barrier}}
  for (int i = 0; i < n; i++)
    b[i] = a[i];
}

void forwards(void) {
  // expected-remark@+1 {{'MPI_Recv', 'MPI_Send' forward the message tile by tile}}
#pragma shingle overlap match(m)
  MPI_Recv(a, n, MPI_DOUBLE, left, 0, comm, MPI_STATUS_IGNORE);
  // expected-remark@+1 {{call joins site}}
#pragma shingle overlap match(m)
  MPI_Send(a + m, n - m, MPI_DOUBLE, right, 0, comm);
  for (int i = 0; i < n; i++)
    may_communicate();
}

// The wrapper has one text, and that speaks to ordinary calls.
static void pass_on(void) {
  MPI_Request requests[2];
  MPI_Irecv(b, n, MPI_DOUBLE, left, 0, comm, &requests[0]);
  MPI_Isend(a, n, MPI_DOUBLE, right, 0, comm, &requests[1]);
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE); // expected-note {{its own copy of this function}}
}

void wrapper_without_match(void) {
  // expected-remark@+1 {{'MPI_Waitall' are overlapped with the work after it}}
#pragma shingle overlap tile(whole)
  pass_on();
  for (int i = 0; i < n; i++)
    c[i] += b[n - 1 - i];
}

void wrapper_with_match(void) {
  // expected-error@+1 {{loop cannot be an end of its match: this already belongs to the site of another pragma}}
#pragma shingle overlap match(m)
  for (int i = 0; i < n; i++)
    a[i] = i;
  pass_on();
}
