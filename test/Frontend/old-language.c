// The generated code declares variables in `for` headers, which C89 does not allow.
// RUN: %verify -- -std=gnu89
#include "program.h"

void f(void) {
  int i;
  // expected-note@+2 {{compile with '-std=c99'}}
  // expected-warning@+1 {{the generated code needs C99 or C++11 [shingle-unsupported]}}
#pragma shingle overlap
  for (i = 0; i < n; i++)
    a[i] = i;
  MPI_Allgather(a, n, MPI_DOUBLE, b, n, MPI_DOUBLE, comm);
}
