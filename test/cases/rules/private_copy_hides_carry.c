// A private copy in an inner region is set, while the original is carried.
// expect: rewritten
// ranks: 2
// flags: -fopenmp
#include "twice.h"
#include <unistd.h>

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  long r[4] = {0, 0, 0, 0};
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep) + 5;
  long t = 0;
  if (rank == 0)
    usleep(20000);
#pragma shingle overlap
  MPI_Sendrecv(&a[n - 2], 1, MPI_LONG, (rank + 1) % ranks, 0, &a[0], 1, MPI_LONG,
               (rank + ranks - 1) % ranks, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  for (int i = 1; i < n - 1; i++) {
#pragma omp parallel private(t) num_threads(1)
    {
      t = i;
      (void)t;
    }
    b[i] = a[i - 1] + t;
    t = a[i + 1];
  }
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
  CHECKSUM(r, 4);
}
