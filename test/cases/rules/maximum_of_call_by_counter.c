// The candidate of a maximum is a call that is made twice, and writes a cell each time.
// expect: rewritten
// ranks: 2
#include "twice.h"

static long visit(long *seen, const long *a, int i) {
  seen[i]++;
  return a[i - 1];
}

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep);
  long top = 0;
#pragma shingle overlap
  MPI_Sendrecv(a + 2 * n - 1, 1, MPI_LONG, 1 - rank, 0, a, 1, MPI_LONG, 1 - rank, 0, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
  for (int i = 1; i < n - 1; i++)
    top = visit(b, a, i) > top ? visit(b, a, i) : top;
  CHECKSUM(b, n);
}
