// Exchanges that can be neither a stream nor an exchange site.
// RUN: %verify -- -fopenmp
//
// In a project that lacks the callees too, the remedy is another.
// RUN: rm -rf %t && mkdir %t && cp %s %t/a.c
// RUN: shingle-rewrite --project=%t %t/a.c -- -fopenmp 2>&1 > /dev/null | FileCheck %s
// CHECK: warning: {{.*}} the body of 'kernel' is not visible
// CHECK: note:
// CHECK-SAME: add its source to the project, or move its call out of the site
#include "program.h"
#include <errno.h>

// No stream can take the place of a site that is refused.
static MPI_Request persistent[2];
static void trade(void) {
  for (int axis = 0; axis < 2; axis++) {
    int done;
    MPI_Start(&persistent[axis]);
    MPI_Waitany(1, &persistent[axis], &done, MPI_STATUS_IGNORE);
  }
}

void accepted(void) {
  // expected-remark@+1 {{the exchange is overlapped with the work after it}}
#pragma shingle overlap
  trade();
  for (int i = 0; i < n; i++)
    b[i] = 2 * a[perm[i]];
}

void exchange_in_another_file(void) {
  // expected-warning@+1 {{the body of 'tidy' is not visible, and so neither is a loop}}
#pragma shingle overlap
  tidy(); // expected-note {{other sources with '--project'}}
  for (int i = 0; i < n; i++)
    b[i] = 2 * a[perm[i]];
}

static void trade_and_tidy(void) {
  trade();
  tidy();
}

void part_of_exchange_in_another_file(void) {
  // expected-warning@+1 {{the body of 'tidy' is not visible [shingle-unknown-callee]}}
#pragma shingle overlap
  trade_and_tidy(); // expected-note {{name the program's other sources with '--project'}}
  for (int i = 0; i < n; i++)
    b[i] = 2 * a[perm[i]];
}

void kernel_in_another_file(void) {
  // expected-warning@+1 {{the body of 'kernel' is not visible [shingle-unknown-callee]}}
#pragma shingle overlap
  trade(); // expected-note {{name the program's other sources with '--project'}}
  kernel(a);
}

static void fenced_trade(void) {
  __asm__ volatile("" ::: "memory");
  trade();
}

void assembly_in_exchange(void) {
  // expected-warning-re@+1 {{assembly may touch any memory, at line {{[0-9]+}} [shingle-unsupported]}}
#pragma shingle overlap
  fenced_trade(); // expected-note {{move that out of the exchange}}
  for (int i = 0; i < n; i++)
    b[i] = 2 * a[perm[i]];
}

int reads_errno(void) {
  // expected-warning@+1 {{the function reads 'errno', which depends on the order of the work [shingle-unsupported]}}
#pragma shingle overlap
  trade(); // expected-note {{move the site into a function of its own}}
  for (int i = 0; i < n; i++)
    b[i] = log(a[perm[i]]);
  return errno;
}

void no_kernel(void) {
  // expected-warning@+1 {{no loop follows it in the same block, before the next MPI call [shingle-no-loop]}}
#pragma shingle overlap
  trade(); // expected-note {{if the loop is in this function's caller}}
  b[0] = a[n];
}

void loop_is_left(void) {
  // expected-warning@+1 {{the loop cannot run in parts, as it is not written as}}
#pragma shingle overlap
  trade();
  for (int i = 0; i < n; i++) { // expected-note {{must be counted loops}}
    if (a[perm[i]] < 0)
      break;
    b[i] = 2 * a[perm[i]];
  }
}

void bound_comes_from_exchange(int rows) {
  // expected-warning@+1 {{the loop needs 'rows', which is not known until its turn [shingle-loop-form]}}
#pragma shingle overlap
  for (int axis = 0; axis < 2; axis++) {
    trade();
    rows++;
  }
  for (int i = 0; i < rows; i++) // expected-note {{nothing ahead of them that needs the exchange}}
    b[i] = 2 * a[perm[i]];
}

double sum_before_exchange(void) {
  double sum = 0;
  // expected-warning@+1 {{'sum' needs all iterations before the exchange [shingle-loop-form]}}
#pragma shingle overlap
  for (int i = 0; i < n; i++) // expected-note {{put the pragma on the exchange}}
    sum += a[perm[i]];
  trade();
  return sum;
}

void in_a_single_thread(void) {
#pragma omp parallel
#pragma omp single // expected-note {{an exchange that all threads of one parallel region reach}}
  {
  // expected-warning@+1 {{the site is inside an OpenMP construct [shingle-openmp]}}
#pragma shingle overlap
    trade();
    for (int i = 0; i < n; i++)
      b[i] = 2 * a[perm[i]];
  }
}

void loop_is_not_shared(void) {
#pragma omp parallel
  {
  // expected-warning@+1 {{every thread runs the whole loop [shingle-openmp]}}
#pragma shingle overlap
#pragma omp master
    trade();
#pragma omp barrier // expected-note {{share it with 'omp for'}}
    for (int i = 0; i < n; i++)
      b[i] = 2 * a[perm[i]];
  }
}

void jumps_in_and_out(void) {
  if (m == 0)
    goto done;
  // expected-warning@+1 {{a jump may leave the exchange, and others pass its start [shingle-jump]}}
#pragma shingle overlap
  for (int axis = 0; axis < 2; axis++) { // expected-note {{move the exchange into a function of its own}}
    if (left < 0)
      return;
    trade();
  }
  for (int i = 0; i < n; i++)
    b[i] = 2 * a[perm[i]];
done:
  m++;
}

static int cell_of(double position) { return (int)(position * n); }

static void migrate(void) {
  trade();
  const int cell = cell_of(a[n]);
  b[cell] = a[n];
  __asm__("");
}

void data_decides_the_place(void) {
  // expected-warning-re@+1 {{call is not overlapped: any element may change until the exchange has ended, as floating-point data decides where it stores, at line {{[0-9]+}} [shingle-unknown-write]}}
#pragma shingle overlap
  migrate(); // expected-note {{known before it begins; in this one, also, inline assembly}}
  for (int i = 0; i < n; i++)
    a[i] = 2 * b[perm[i]];
}

static void scale(int by) {
  for (int i = 0; i < n; i++)
    b[i] = by * a[perm[i]];
}

void argument_has_an_effect(void) {
  // expected-warning@+1 {{call is not overlapped: the call of 'scale' cannot be made early}}
#pragma shingle overlap
  if (n > 0)
    trade();
  scale(m++); // expected-note {{must be counted loops}}
}

static void scale_and_return_ghosts(void) {
  scale(3);
  trade();
}

void kernel_ends_in_an_exchange(void) {
  // expected-remark@+1 {{the exchange is overlapped with the work after it}}
#pragma shingle overlap
  trade();
  scale_and_return_ghosts();
}
