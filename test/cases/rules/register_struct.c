// The bound is a field of a register struct.
// expect: refuse loop-form
// ranks: 2
#include "twice.h"

struct shape {
  int count, first;
};

static void test(int rep) {
  int n = 2000;
  long *a = calloc(n * ranks, sizeof *a), *b = calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep);
  register struct shape s = {n, 0};
#pragma shingle overlap
  for (int i = 0; i < s.count; i++)
    a[i] = payload(rank, i, rep) + 5;
  MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(b, n * ranks);
}
