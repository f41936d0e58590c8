// A private variable carries a value between one thread's iterations.
// expect: refuse openmp
// ranks: 2
// flags: -fopenmp
#include "twice.h"

static void test(int rep) {
  int n = 2000;
  long *a = calloc(n * ranks, sizeof *a), *b = calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep);
  long base;
#pragma shingle overlap
#pragma omp parallel for private(base) schedule(static, 100)
  for (int i = 0; i < n; i++) {
    if (i % 100 == 0)
      base = payload(rank, i, rep) + 5;
    a[i] = base + i;
  }
  MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(b, n * ranks);
}
