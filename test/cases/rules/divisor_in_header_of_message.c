// A consumer reads its divisor through a second pointer to the message.
// expect: rewritten
// ranks: 2
#include "twice.h"

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  const long *header = a;
  if (rank == 0)
    for (int i = 0; i < n; i++)
      a[i] = i + 2 + rep;
#pragma shingle overlap
  MPI_Bcast(a, n, MPI_LONG, 0, MPI_COMM_WORLD);
  for (int i = 1; i < n / header[0]; i++)
    b[i] = a[i] + 1;
  CHECKSUM(b, n);
}
