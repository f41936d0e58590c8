// RUN: %verify
#include "program.h"

void computed_subscript(void) {
  // expected-warning@+1 {{a write may touch any memory}}
#pragma shingle overlap
  for (int i = 0; i < n; i++)
    a[(int)(c[i] * n)] += 1; // expected-note {{write through a subscript that is linear}}
  MPI_Allgather(a, n, MPI_DOUBLE, b, n, MPI_DOUBLE, comm);
}

struct node {
  struct node *next;
  double value;
};

void linked_list(struct node *head) {
  // expected-warning@+1 {{is not known before the loop [shingle-unknown-write]}}
#pragma shingle overlap
  for (int i = 0; i < n; i++) {
    a[i] = head->value;
    head->value = 0; // expected-note {{write through a subscript that is linear}}
    head = head->next;
  }
  MPI_Allgather(a, n, MPI_DOUBLE, b, n, MPI_DOUBLE, comm);
}
