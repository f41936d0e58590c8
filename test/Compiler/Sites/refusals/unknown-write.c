// RUN: %verify
#include "program.h"

void computed_subscript(void) {
  // expected-warning@+1 {{a write may touch any memory}}
#pragma shingle overlap
  for (int i = 0; i < n; i++)
    a[(int)(c[i] * n)] += 1; // expected-note {{no part of the message is known to be final early}}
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

void frees_what_is_being_sent(void) {
  // expected-warning@+1 {{the memory that is freed may be in use while the message is under way}}
#pragma shingle overlap
  MPI_Scatter(c, n, MPI_DOUBLE, a, n, MPI_DOUBLE, 0, comm);
  free(c); // expected-note {{free it after both}}
  for (int i = 0; i < n; i++)
    b[i] = a[i];
}

void frees_in_the_loop(double **rows) {
  // expected-warning@+1 {{the memory that is freed may be in use}}
#pragma shingle overlap
  for (int i = 0; i < n; i++) {
    a[i] = rows[i][0];
    free(rows[i]); // expected-note {{free it after both}}
  }
  MPI_Allgather(a, n, MPI_DOUBLE, b, n, MPI_DOUBLE, comm);
}

void keeps_some(void) {
  int k = 0;
  // expected-warning@+1 {{a write may touch any memory}}
#pragma shingle overlap
  for (int i = 0; i < n; i++)
    if (c[i] > 0)
      a[k++] = c[i]; // expected-note {{no part of the message is known to be final early}}
  MPI_Allgather(a, n, MPI_DOUBLE, b, n, MPI_DOUBLE, comm);
}

// Describing each element would cost as much as writing it.
void squares_its_index(void) {
  // expected-warning@+1 {{it has a subscript that is not linear in the loop variables}}
#pragma shingle overlap
  for (int i = 0; i < n * m; i++)
    a[i * i] = c[i]; // expected-note {{no part of the message}}
  MPI_Alltoall(a, n, MPI_DOUBLE, b, n, MPI_DOUBLE, comm);
}

void chooses_in_each_iteration(void) {
  // expected-warning@+1 {{a write may touch any memory}}
#pragma shingle overlap
  for (int i = 0; i < n; i++)
    (i % 2 ? a : c)[i] = i; // expected-note {{write through a subscript}}
  MPI_Allgather(a, n, MPI_DOUBLE, b, n, MPI_DOUBLE, comm);
}
