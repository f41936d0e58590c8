// The counts come from a choice that is not followed, and the loop makes them by a histogram.
// expect: refuse unknown-write
// ranks: 2
#include "twice.h"

static void test(int rep) {
  int n = 2000;
  long *a = calloc(n * ranks, sizeof *a), *b = calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep);
  int *fine = calloc(ranks, sizeof(int)), *coarse = calloc(ranks, sizeof(int));
  int displs[2] = {0, n}, expected[2] = {n / 2, n / 2};
  double load = 0.9;
#pragma shingle overlap
  for (int i = 0; i < n; i++) {
    a[i] = payload(rank, i, rep) + 5;
    fine[a[i] / 10 & 1]++;
  }
  MPI_Alltoallv(a, load > 0.5 ? fine : coarse, displs, MPI_LONG, b, expected, displs, MPI_LONG,
                MPI_COMM_WORLD);
  CHECKSUM(b, n * ranks);
}
