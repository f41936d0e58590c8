// A helper's search loop chooses the table that a consumer reads.
// expect: refuse unknown-read
// ranks: 2
#include "twice.h"
static long defaults[2000];
static const long *choose(const long *given, int key) {
  const long *found = defaults;
  for (int k = 0; k < 4; k++)
    if (k * k == key) {
      found = given;
      break;
    }
  return found;
}

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  long r[4] = {0, 0, 0, 0};
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep) + 5;
#pragma shingle overlap
  MPI_Bcast(a, n, MPI_LONG, 0, MPI_COMM_WORLD);
  for (int i = 0; i < n; i++)
    b[i] = choose(a, 4)[i];
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
  CHECKSUM(r, 4);
}
