// A statically scheduled maximum marks where each thread saw a new record.
// expect: refuse openmp
// ranks: 2
// flags: -fopenmp
#include "twice.h"

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep) + 5;
  long top = 0;
#pragma shingle overlap
#pragma omp parallel for schedule(static) num_threads(2) reduction(max : top)
  for (int i = 0; i < n; i++) {
    long x = i * 7919L % 1009;
    if (x > top) {
      top = x;
      a[i] = -1;
    }
  }
  MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
}
