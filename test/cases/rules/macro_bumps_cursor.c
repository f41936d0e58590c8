// A macro that increments a global is taken for a constant subscript.
// expect: rewritten
// ranks: 2
#include "twice.h"

static int cursor;
#define NEXT_SLOT (cursor++)

static void test(int rep) {
  int n = 2000;
  long *a = calloc(n * ranks, sizeof *a), *b = calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep);
  cursor = 0;
#pragma shingle overlap
  for (int i = 0; i < n; i++)
    b[NEXT_SLOT] = a[i] = payload(rank, i, rep) + 5;
  MPI_Allreduce(MPI_IN_PLACE, a, n, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
  CHECKSUM(b, n * ranks);
}
