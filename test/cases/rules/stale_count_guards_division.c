// The count arrives first, and is zero when there are no parts to divide by.
// expect: rewritten
// ranks: 2
// flags: -O0
#include "twice.h"

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep) + 5;
  int parts = rep ? 0 : 2, count = n / 2;
  if (rank == 0 && !parts)
    count = 0;
#pragma shingle overlap
  MPI_Bcast(&count, 1, MPI_INT, 0, MPI_COMM_WORLD);
  MPI_Bcast(a, n, MPI_LONG, 0, MPI_COMM_WORLD);
  for (int i = 0; i < count; i++)
    b[i] = a[n / parts + i];
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
}
