// A region in a marked block sets the private start of its loop.
// expect: refuse loop-form
// ranks: 2
// flags: -fopenmp
#include "twice.h"

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep) + 5;
  int lo = 0;
  long *t = calloc(n, sizeof *t);
#pragma shingle overlap
  {
    for (int i = 8; i < n; i++)
      t[i] = payload(rank, i, rep);
#pragma omp parallel private(lo)
    {
      lo = 8;
#pragma omp for
      for (int i = lo; i < n; i++)
        a[i] = t[i] + 1;
    }
  }
  MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
}
