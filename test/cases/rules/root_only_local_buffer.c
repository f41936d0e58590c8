// A wrapper gathers into a local array that only the root passes.
// expect: refuse local-buffer
// ranks: 2
#include "twice.h"
#include <unistd.h>
static void collect(const long *mine, long *out) {
  long all[4000] = {0};
  MPI_Gather(mine, 2000, MPI_LONG, rank == 0 ? all : NULL, 2000, MPI_LONG, 0, MPI_COMM_WORLD);
  *out = all[3999];
}

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  long r[4] = {0, 0, 0, 0};
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep) + 5;
  if (rank == 1)
    usleep(20000);
  if (rank == 0)
    usleep(20000);
#pragma shingle overlap
  collect(a, &r[0]);
  for (int i = 0; i < n; i++)
    b[i] = a[i] + 1;
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
  CHECKSUM(r, 4);
}
