// The schedule is set to static chunks at run time, and each chunk carries a recurrence.
// expect: refuse openmp
// ranks: 2
// flags: -fopenmp
#include "twice.h"
#include <omp.h>

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep) + 5;
  omp_set_schedule(omp_sched_static, 50);
#pragma shingle overlap
#pragma omp parallel for schedule(runtime)
  for (int i = 0; i < n; i++)
    a[i] = i % 50 ? a[i - 1] + 3 : payload(rank, i, rep);
  MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
}
