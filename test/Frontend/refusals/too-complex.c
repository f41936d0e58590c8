// RUN: %verify
#include "program.h"

#define TWICE(k) for (int k = 0; k < 2; k++)
#define TEN_LOOPS TWICE(p) TWICE(q) TWICE(r) TWICE(s) TWICE(t) \
                  TWICE(u) TWICE(v) TWICE(w) TWICE(x) TWICE(y)

void eleven_loops(void) {
  // expected-warning@+1 {{loops are nested more than 10 deep [shingle-too-complex]}}
#pragma shingle overlap
  for (int i = 0; i < n; i++)
    TEN_LOOPS a[i] += 1; // expected-note {{move the inner ones to another file}}
  MPI_Allgather(a, n, MPI_DOUBLE, b, n, MPI_DOUBLE, comm);
}

#define CALLS(outer, inner) static double outer(int i) { return inner(i); }
#define FOUR_CALLS(outer, inner) CALLS(outer##3, inner) CALLS(outer##2, outer##3) \
                                 CALLS(outer##1, outer##2) CALLS(outer, outer##1)
FOUR_CALLS(k, sqrt)
FOUR_CALLS(h, k) // expected-note {{move the inner ones to another file}}
FOUR_CALLS(g, h) FOUR_CALLS(f, g) FOUR_CALLS(e, f)

void twenty_calls(void) {
  // expected-warning@+1 {{calls are nested more than 16 deep [shingle-too-complex]}}
#pragma shingle overlap
  for (int i = 0; i < n; i++)
    a[i] = e(i);
  MPI_Allgather(a, n, MPI_DOUBLE, b, n, MPI_DOUBLE, comm);
}
