// The test of a loop that keeps its header checks the message.
// expect: refuse loop-form
// ranks: 2
#include "twice.h"
#include <assert.h>

static int more(const long *from, int i, int n) {
  assert(from[i] < 20000000);
  return i < n - 1;
}

static void test(int rep) {
  int n = 2000;
  long *a = calloc(n * ranks, sizeof *a), *b = calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep);
  int i = 0;
#pragma shingle overlap
  MPI_Bcast(a, n, MPI_LONG, 0, MPI_COMM_WORLD);
  while (more(a, i, n)) {
    b[i] = a[i];
    i++;
  }
  CHECKSUM(b, n * ranks);
}
