// RUN: %verify
#include "program.h"

void carries_its_root(void) {
  int root = 0;
  // expected-warning@+1 {{[shingle-not-pipelined]}}
#pragma shingle overlap
  for (int k = 0; k < m; k++) {
    MPI_Bcast(a, n, MPI_DOUBLE, root, comm); // expected-note {{compute it from the loop variable}}
    for (int i = 0; i < n; i++)
      b[i] += a[i];
    root = 1 - root;
  }
}

void mixes_two_kinds(void) {
  // expected-warning@+1 {{a round has both collectives and other calls [shingle-not-pipelined]}}
#pragma shingle overlap
  for (int k = 0; k < m; k++) {
    MPI_Bcast(a, n, MPI_DOUBLE, 0, comm); // expected-note {{make one kind in a loop of its own}}
    MPI_Send(c, n, MPI_DOUBLE, right, 0, comm);
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        b[i] += a[i] * a[j];
  }
}
