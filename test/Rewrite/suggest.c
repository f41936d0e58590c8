// --suggest tries a pragma wherever one could go, and passes over the places that have one.
// RUN: shingle-rewrite --suggest --verify %s
// RUN: shingle-rewrite --suggest --json %s | FileCheck %s
#include "program.h"

void producer(void) {
  // expected-remark@+1 {{'MPI_Allgather' can be overlapped: write '#pragma shingle overlap' above this}}
  for (int i = 0; i < n; i++)
    a[i] = i;
  // CHECK: MPI_Allgather
  MPI_Allgather(a, n, MPI_DOUBLE, b, n, MPI_DOUBLE, comm);
}

void consumer(void) {
  // CHECK: MPI_Bcast
  MPI_Bcast(a, n, MPI_DOUBLE, 0, comm); // expected-remark {{'MPI_Bcast' can be overlapped}}
  for (int i = 0; i < n; i++)
    b[i] = a[i];
}

void sender(void) {
  // expected-remark@+1 {{write '#pragma shingle overlap match(id)' above this}}
  for (int i = 0; i < n; i++)
    a[i] = i;
  // CHECK: MPI_Send
  MPI_Send(a, n, MPI_DOUBLE, right, 0, comm);
}

void refused(void) {
  // expected-remark@+1 {{'MPI_Reduce' cannot be overlapped here: 'kernel' may write any memory}}
  for (int i = 0; i < n; i++)
    kernel(a + i); // expected-note {{say what it writes}}
  // CHECK: shingle-unknown-callee
  MPI_Reduce(a, b, n, MPI_DOUBLE, MPI_SUM, 0, comm);
}

void marked(void) {
#pragma shingle overlap
  for (int i = 0; i < n; i++)
    a[i] = i;
  // CHECK-NOT: MPI_Gather
  MPI_Gather(a, n, MPI_DOUBLE, b, n, MPI_DOUBLE, 0, comm);
}
