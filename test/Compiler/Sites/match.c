// The far end of a match streams whatever happens here, so the call must be rewritten.
// RUN: %verify
#include "program.h"

void far_end(void) {
  // expected-remark@+1 {{'MPI_Recv' is an end of match 'cells'}}
#pragma shingle overlap match(cells)
  MPI_Recv(a, n, MPI_DOUBLE, left, 0, comm, MPI_STATUS_IGNORE);
}

void under_a_rank_test(void) {
  if (rank == 0) {
  // expected-remark@+1 {{loop is overlapped with 'MPI_Bcast'}}
#pragma shingle overlap match(table)
    for (int i = 0; i < n; i++)
      a[i] = i;
    MPI_Bcast(a, n, MPI_DOUBLE, 0, comm);
  } else {
  // expected-remark@+1 {{'MPI_Bcast' is overlapped with the work after it}}
#pragma shingle overlap match(table)
    MPI_Bcast(a, n, MPI_DOUBLE, 0, comm);
    for (int i = 0; i < n; i++)
      b[i] = a[i];
  }
}

void refused_loop_is_a_warning(void) {
  // expected-warning@+1 {{loop is not overlapped: 'kernel' may write any memory}}
#pragma shingle overlap match(cells)
  for (int i = 0; i < n; i++)
    kernel(a + i); // expected-note {{say what it writes}}
  MPI_Send(a, n, MPI_DOUBLE, right, 0, comm);
}

#define SEND() MPI_Send(a, n, MPI_DOUBLE, right, 0, comm)

void uneditable_call_is_an_error(void) {
  // expected-error@+1 {{loop cannot be an end of its match: the call of 'MPI_Send' is inside a macro}}
#pragma shingle overlap match(cells)
  for (int i = 0; i < n; i++)
    a[i] = i;
  SEND(); // expected-note {{make the macro a function}}
}

void missing_call_is_an_error(void) {
  // expected-error@+1 {{loop cannot be an end of its match: no MPI call}}
#pragma shingle overlap match(cells)
  for (int i = 0; i < n; i++) // expected-note {{put the pragma there}}
    a[i] = i;
}

void small_send_comes_first(int offset) {
  // expected-error@+1 {{the next call, 'MPI_Send', sends a single variable}}
#pragma shingle overlap match(cells)
  for (int i = 0; i < n; i++)
    offset += a[i] = i;
  MPI_Send(&offset, 1, MPI_INT, right, 0, comm); // expected-note {{sends the loop's array first}}
  MPI_Send(a, n, MPI_DOUBLE, right, 0, comm);
}
