// Each chunk carries a recurrence, so a strip must not end within one.
// expect: rewritten
// ranks: 2
// flags: -fopenmp
#include "twice.h"

static void test(int rep) {
  int n = 2000, row = 50;
  long *a = calloc(n, sizeof *a), *b = calloc(n * ranks, sizeof *b);
#pragma shingle overlap
#pragma omp parallel for num_threads(2) schedule(static, row)
  for (int i = 0; i < n; i++)
    a[i] = i % row ? a[i - 1] + 3 : payload(rank, i, rep);
  MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(b, n * ranks);
}
