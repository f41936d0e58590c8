// A reduction's private copy starts at zero, whatever the original holds.
// expect: refuse unknown-write
// ranks: 2
// flags: -fopenmp
#include "twice.h"

static void test(int rep) {
  int n = 2000;
  long *a = calloc(n * ranks, sizeof *a), *b = calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep);
#pragma shingle overlap
  for (int i = 0; i < n; i++) {
    int k = -900;
#pragma omp parallel num_threads(1) reduction(+ : k)
    {
      a[i + k] = payload(rank, i, rep) + 5;
      k += 1;
    }
  }
  MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(b, n * ranks);
}
