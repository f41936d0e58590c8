// A halo loop's global count is a helper's default argument.
// expect: rewritten
// ranks: 2
#include "twice.h"
#include <unistd.h>
static int serial;
static long stamp(long v, int id = serial) { return v + id; }

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  long r[4] = {0, 0, 0, 0};
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep) + 5;
  if (rank == 0)
    usleep(20000);
#pragma shingle overlap
  MPI_Sendrecv(&a[n - 2], 1, MPI_LONG, (rank + 1) % ranks, 0, &a[0], 1, MPI_LONG,
               (rank + ranks - 1) % ranks, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  for (int i = 1; i < n - 1; i++) {
    b[i] = stamp(a[i - 1]);
    if (i % 3)
      serial++;
  }
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
  CHECKSUM(r, 4);
}
