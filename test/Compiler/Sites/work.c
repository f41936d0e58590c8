// A remark names the work, and says when it is not worth overlapping. No clause is dropped in
// silence, and a refusal passes over a timer to what is really at fault.
// RUN: %verify
#include "program.h"

void computes(void) {
  // expected-remark-re@+1 {{the work is the loop at line 9 [shingle-applied]{{$}}}}
#pragma shingle overlap
  for (int i = 0; i < n; i++)
    a[i] = i * c[i];
  MPI_Allgather(a, n, MPI_DOUBLE, b, n, MPI_DOUBLE, comm);
}

void packs(void) {
  for (int i = 0; i < n; i++)
    c[i] = sqrt(c[i]);
  // expected-remark@+1 {{line 19, which only copies or clears memory, and not the heavier loop at line 15}}
#pragma shingle overlap
  for (int i = 0; i < n; i++)
    a[i] = c[2 * i];
  MPI_Allgather(a, n, MPI_DOUBLE, b, n, MPI_DOUBLE, comm);
}

void unpacks(void) {
  // expected-remark@+1 {{line 28, which only copies or clears memory, and not the heavier loop at line 30}}
#pragma shingle overlap
  MPI_Alltoall(a, m, MPI_DOUBLE, b, m, MPI_DOUBLE, comm);
  for (int i = 0; i < n; i++)
    c[i] = b[i];
  for (int i = 0; i < n - 1; i++)
    c[i] = sqrt(c[i]);
}

void increments(double *cursor) {
  // expected-remark@+1 {{no loop is seen in that work}}
#pragma shingle overlap
  MPI_Recv(cursor, n, MPI_DOUBLE, left, 0, comm, MPI_STATUS_IGNORE);
  cursor += n;
}

void unused_clauses(void) {
  // expected-remark@+3 {{overlapped with the work after it}}
  // expected-warning@+2 {{the 'tile' clause has no effect: the messages stay whole}}
  // expected-warning@+1 {{the 'depth' clause has no effect}}
#pragma shingle overlap name(first) tile(4K) depth(2)
  MPI_Recv(a, n, MPI_DOUBLE, left, 0, comm, MPI_STATUS_IGNORE);
  // expected-remark@+2 {{call joins site 'first'}}
  // expected-warning@+1 {{the 'name' clause has no effect: the pragma joins site 'first'}}
#pragma shingle overlap name(second)
  MPI_Recv(b, n, MPI_DOUBLE, right, 0, comm, MPI_STATUS_IGNORE);
  for (int i = 0; i < n; i++)
    c[i] += 1;
}

double mytimer(void);
void exchange_externals(double *x);

void blames_the_barrier(void) {
  // expected-warning@+1 {{'MPI_Barrier' would be called}}
#pragma shingle overlap
  for (int i = 0; i < n; i++)
    a[i] = i;
  c[0] = mytimer();
  MPI_Barrier(comm); // expected-note {{remove the barrier}}
  MPI_Allgather(a, n, MPI_DOUBLE, b, n, MPI_DOUBLE, comm);
}

void blames_the_exchange(void) {
  // expected-warning@+1 {{no MPI call that can be streamed follows}}
#pragma shingle overlap
  for (int i = 0; i < n; i++)
    a[i] = i;
  c[0] = mytimer();
  exchange_externals(a); // expected-note {{if the call is in 'exchange_externals'}}
}

static void post(void) {
  MPI_Send(a, n, MPI_DOUBLE, left, 0, comm);
  MPI_Send(&n, 1, MPI_INT, left, 1, comm);
}

void posts_twice(void) {
  // expected-remark@+2 {{is an end of match 'pair'}}
  // expected-warning@+1 {{all 2 calls of this wrapper belong to match 'pair'}}
#pragma shingle overlap match(pair)
  post();
}
