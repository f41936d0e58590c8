// The verdicts hold with or without the flag, since the output may be built either way.
// RUN: %verify -- -fopenmp
// RUN: %verify
#include "program.h"

int omp_get_thread_num(void);

void every_thread_calls(void) {
#pragma omp parallel // expected-note {{above the OpenMP directive}}
  {
  // expected-warning@+1 {{is inside an OpenMP construct [shingle-openmp]}}
#pragma shingle overlap
    for (int i = 0; i < n; i++)
      a[i] = i;
    MPI_Allgather(a, n, MPI_DOUBLE, b, n, MPI_DOUBLE, comm);
  }
}

void firstprivate_counter(void) {
  int k = 0;
  // expected-warning@+1 {{each strip would start this OpenMP clause afresh [shingle-openmp]}}
#pragma shingle overlap
#pragma omp parallel for firstprivate(k) // expected-note {{drop the clause}}
  for (int i = 0; i < n; i++)
    a[i] = k++;
  MPI_Allgather(a, n, MPI_DOUBLE, b, n, MPI_DOUBLE, comm);
}

double rounded_reduction(void) {
  double sum = 0;
  // expected-warning@+1 {{strips would change how this reduction rounds [shingle-openmp]}}
#pragma shingle overlap
#pragma omp parallel for reduction(+ : sum) // expected-note {{add 'order(any)'}}
  for (int i = 0; i < n; i++)
    sum += a[i] = c[i];
  MPI_Allgather(a, n, MPI_DOUBLE, b, n, MPI_DOUBLE, comm);
  return sum;
}

void thread_number(void) {
  // expected-warning@+1 {{strips would change which thread runs an iteration [shingle-openmp]}}
#pragma shingle overlap
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    a[i] = omp_get_thread_num(); // expected-note {{add 'order(any)'}}
  MPI_Allgather(a, n, MPI_DOUBLE, b, n, MPI_DOUBLE, comm);
}

void orphaned_loop(void) {
  // expected-warning@+1 {{the loop is shared among threads that were started elsewhere [shingle-openmp]}}
#pragma shingle overlap
#pragma omp for // expected-note {{make it a 'parallel for'}}
  for (int i = 0; i < n; i++)
    a[i] = i;
  MPI_Allgather(a, n, MPI_DOUBLE, b, n, MPI_DOUBLE, comm);
}

void tasks(void) {
  // expected-warning@+1 {{this OpenMP directive may defer its work or move it to a device [shingle-openmp]}}
#pragma shingle overlap
  for (int i = 0; i < n; i++) {
#pragma omp task // expected-note {{use 'parallel for' or 'simd'}}
    a[i] = i;
  }
  MPI_Allgather(a, n, MPI_DOUBLE, b, n, MPI_DOUBLE, comm);
}

void below_the_directive(void) {
#pragma omp parallel for // expected-note {{above the OpenMP directive}}
#pragma shingle overlap // expected-warning {{is inside an OpenMP construct [shingle-openmp]}}
  for (int i = 0; i < n; i++)
    a[i] = i;
  MPI_Allgather(a, n, MPI_DOUBLE, b, n, MPI_DOUBLE, comm);
}

void partial_sums(void) {
  double own = 0;
  // expected-warning@+1 {{strips would change what each thread keeps in 'own' [shingle-openmp]}}
#pragma shingle overlap
#pragma omp for
  for (int i = 0; i < n; i++) // expected-note {{use a 'reduction' clause}}
    own += a[i] = c[i];
#pragma omp master
  MPI_Allgather(a, n, MPI_DOUBLE, b, n, MPI_DOUBLE, comm);
#pragma omp atomic
  c[0] += own;
}

void shared_by_hand(int first, int last) {
  // expected-warning@+1 {{synchronises with threads that were started elsewhere [shingle-openmp]}}
#pragma shingle overlap
  for (int i = first; i < last; i++)
    a[i] = i;
#pragma omp barrier // expected-note {{share the loop with 'omp for'}}
#pragma omp master
  MPI_Allgather(a, n, MPI_DOUBLE, b, n, MPI_DOUBLE, comm);
}

void all_read_after_single(void) {
  // expected-warning@+1 {{synchronises with threads that were started elsewhere [shingle-openmp]}}
#pragma shingle overlap
#pragma omp single // expected-note {{share the loop with 'omp for'}}
  MPI_Bcast(a, n, MPI_DOUBLE, 0, comm);
  for (int i = 0; i < n; i++)
    b[i] = a[i];
}

void loop_may_be_passed(void) {
  // expected-warning@+1 {{the threads may pass this shared loop by [shingle-openmp]}}
#pragma shingle overlap
  if (m > 0) {
#pragma omp for // expected-note {{put the test around the pragma}}
    for (int i = 0; i < n; i++)
      a[i] = i;
  }
#pragma omp master
  MPI_Allgather(a, n, MPI_DOUBLE, b, n, MPI_DOUBLE, comm);
}

static void set(int i) { a[i + m] = i; }

void callee_sees_the_original(void) {
#pragma omp parallel private(m) // expected-note {{pass it as an argument}}
  {
    // expected-warning@+1 {{'set' uses 'm', which this directive does not share [shingle-openmp]}}
#pragma shingle overlap
#pragma omp for
    for (int i = 0; i < n; i++)
      set(i);
#pragma omp master
    MPI_Allgather(a, n, MPI_DOUBLE, b, n, MPI_DOUBLE, comm);
  }
}
