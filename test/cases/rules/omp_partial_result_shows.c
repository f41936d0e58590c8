// A thread keeps its part of a reduction: an element of an array, or the value of an increment.
// expect: refuse openmp
// flags: -fopenmp
// ranks: 2
#include "twice.h"

static void test(int rep) {
  enum { N = 600 };
  static long a[N], b[N];
  for (int i = 0; i < N; i++)
    b[i] = payload(rank, i * 77 % N, rep);

  long most[4] = {0}, count = 0;
#pragma shingle overlap
  MPI_Bcast(b, N, MPI_LONG, 0, MPI_COMM_WORLD);
#pragma omp parallel for reduction(max : most[0:4]) schedule(static) num_threads(2)
  for (int i = 0; i < N; i++) {
    if (b[i] > most[i % 4])
      most[i % 4] = b[i];
    a[i] = most[i % 4];
  }
  CHECKSUM(a, N);

#pragma shingle overlap
  MPI_Bcast(a, N, MPI_LONG, 1, MPI_COMM_WORLD);
#pragma omp parallel for reduction(+ : count) schedule(static) num_threads(2)
  for (int i = 0; i < N; i++)
    b[i] = a[i] + count++;
  CHECKSUM(b, N);
}
