// The header's setup and increment read the message.
// expect: rewritten
// ranks: 3
#include "twice.h"

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep) + 5;
  long prev;
  int i;
#pragma shingle overlap
  MPI_Bcast(a, n, MPI_LONG, 0, MPI_COMM_WORLD);
  for (prev = a[n - 1], i = 0; i < n; prev = a[i], i++)
    b[i] = a[i] - prev;
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
}
