// The count divides by a field that is set through a pointer after the loop.
// expect: rewritten
// ranks: 2
#include "twice.h"

struct layout {
  int parts;
};

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  struct layout *mine = calloc(1, sizeof *mine);
  const struct layout *shared = mine;
#pragma shingle overlap
  for (int i = 0; i < n; i++)
    a[i] = payload(rank, i, rep);
  mine->parts = ranks;
  MPI_Alltoall(a, n / shared->parts, MPI_LONG, b, n / shared->parts, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(b, n);
}
