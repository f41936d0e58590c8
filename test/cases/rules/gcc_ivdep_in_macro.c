// A loop hint comes from a macro.
// expect: rewritten
// ranks: 2
#include "twice.h"

#define IVDEP _Pragma("GCC ivdep")

static void test(int rep) {
  int n = 2000;
  long *a = calloc(n * ranks, sizeof *a), *b = calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep);
#pragma shingle overlap
  IVDEP
  for (int i = 0; i < n; i++)
    a[i] = payload(rank, i, rep) + 5;
  MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(b, n * ranks);
}
