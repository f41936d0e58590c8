// RUN: %verify
#include "program.h"
#include <algorithm>

void algorithm() {
  // expected-warning@+1 {{'replace' is the library's, and cannot be cut into strips [shingle-no-loop]}}
#pragma shingle overlap
  std::replace(a, a + n, 1.0, 2.0); // expected-note {{as a 'for' loop}}
  MPI_Allgather(a, n, MPI_DOUBLE, b, n, MPI_DOUBLE, comm);
}

struct Grid {
  ~Grid();
};

void destructor_is_not_to_blame() {
  Grid grid;
  // expected-warning@+1 {{no MPI call that can be streamed follows}}
#pragma shingle overlap
  for (int i = 0; i < n; i++) // expected-note {{put the pragma there}}
    a[i] = i;
}
