// RUN: %verify
#include "program.h"

void wrong_loop_outermost(void) {
  // expected-warning@+1 {{the last iteration may write the same cells as the first, so none is final before it [shingle-nothing-early]}}
#pragma shingle overlap
  for (int k = 0; k < m; k++) {
    for (int i = 0; i < n; i++)
      a[i] += c[k * n + i]; // expected-note {{make that loop the outermost}}
    for (int i = 0; i < n; i++)
      c[i] /= 2;
  }
  MPI_Allgather(a, n, MPI_DOUBLE, b, n, MPI_DOUBLE, comm);
}

void sends_a_sum(double *total) {
  double sum = 0;
  // expected-warning@+1 {{the next call, 'MPI_Allreduce', sends a single variable [shingle-nothing-early]}}
#pragma shingle overlap
  for (int i = 0; i < n; i++)
    sum += a[i];
  MPI_Allreduce(&sum, total, 1, MPI_DOUBLE, MPI_SUM, comm); // expected-note {{put the call that sends the loop's array first}}
}

// Taking three of these calls would stream the second on one rank only.
static void in_arms(double sum) {
  if (rank == 0) {
    MPI_Bcast(a, n, MPI_DOUBLE, 0, comm);
    MPI_Bcast(c, n, MPI_DOUBLE, 0, comm);
  } else {
    MPI_Bcast(a, n, MPI_DOUBLE, 0, comm);
    MPI_Bcast(&sum, 1, MPI_DOUBLE, 0, comm); // expected-note {{the loop's array first}}
  }
}

void arms_are_not_parted(void) {
  // expected-warning@+1 {{sends a single variable}}
#pragma shingle overlap
  for (int i = 0; i < n; i++)
    a[i] = i;
  in_arms(0);
}
