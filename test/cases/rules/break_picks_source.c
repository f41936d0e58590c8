// A search loop in a consumer picks the message as its source and breaks.
// expect: refuse unknown-read
// ranks: 2
#include "twice.h"
static long fallback[2000];

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  long r[4] = {0, 0, 0, 0};
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep) + 5;
  int owners[3] = {5, 1, 0};
#pragma shingle overlap
  MPI_Bcast(a, n, MPI_LONG, 0, MPI_COMM_WORLD);
  for (int i = 0; i < n; i++) {
    const long *from = fallback;
    for (int k = 0; k < 3; k++)
      if (owners[k] == rank) {
        from = a;
        break;
      }
    b[i] = from[i] * 2;
  }
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
  CHECKSUM(r, 4);
}
