// The outer loop of a cut nest has a floating-point reduction.
// expect: refuse openmp
// ranks: 2
// flags: -fopenmp
#include "twice.h"

static void test(int rep) {
  int n = 2000;
  long *a = calloc(n * ranks, sizeof *a), *b = calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep);
  long *t = calloc(n, sizeof *t);
  long rows = 0;
#pragma shingle overlap
  {
    for (int i = 0; i < n; i++)
      t[i] = payload(rank, i, rep) + 5;
#pragma omp parallel for reduction(+ : rows)
    for (int p = 0; p < ranks; p++) {
      rows = 1;
      for (int i = 0; i < n; i++)
        a[p * n + i] = t[i] + p;
    }
  }
  MPI_Alltoall(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  b[0] = rows;
  CHECKSUM(b, n * ranks);
}
