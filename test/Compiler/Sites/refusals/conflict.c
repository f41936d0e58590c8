// RUN: %verify -q
#include "program.h"

void two_loops_feed_one_call(void) {
#pragma shingle overlap
  for (int i = 0; i < n; i++)
    c[i] = i;
  // expected-warning@+1 {{this already belongs to the site of another pragma [shingle-conflict]}}
#pragma shingle overlap
  for (int i = 0; i < n; i++) // expected-note {{keep one of the two pragmas}}
    a[i] = c[i];
  MPI_Allgather(a, n, MPI_DOUBLE, b, n, MPI_DOUBLE, comm);
}

static void twice(const double *extra) {
  MPI_Allgather(a, n, MPI_DOUBLE, b, n, MPI_DOUBLE, comm); // expected-note {{keep one}}
  MPI_Allgather(extra, n, MPI_DOUBLE, c, n, MPI_DOUBLE, comm);
}

void one_takes_both_calls_and_one_the_first(void) {
#pragma shingle overlap
  for (int i = 0; i < n; i++)
    a[i] = i;
  twice(a);
  // expected-warning@+1 {{[shingle-conflict]}}
#pragma shingle overlap
  for (int i = 0; i < n; i++)
    a[i] = i;
  twice(a + rand());
}
