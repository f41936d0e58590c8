// RUN: %verify
#include "program.h"

void wrong_loop_outermost(void) {
  // expected-warning@+1 {{the last iteration may write the same cells as the first, so none is final before it [shingle-nothing-early]}}
#pragma shingle overlap
  for (int k = 0; k < m; k++)
    for (int i = 0; i < n; i++)
      a[i] += c[k * n + i]; // expected-note {{make that loop the outermost}}
  MPI_Allgather(a, n, MPI_DOUBLE, b, n, MPI_DOUBLE, comm);
}

void sends_a_sum(double *total) {
  double sum = 0;
  // expected-warning@+1 {{'MPI_Allreduce' sends a variable that is not final before the loop ends [shingle-nothing-early]}}
#pragma shingle overlap
  for (int i = 0; i < n; i++)
    sum += a[i]; // expected-note {{put the call that sends the loop's array first}}
  MPI_Allreduce(&sum, total, 1, MPI_DOUBLE, MPI_SUM, comm);
}
