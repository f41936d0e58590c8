// A constant that depends on the compiler chooses the arm of an if constexpr.
// expect: rewritten
// ranks: 2
#include "twice.h"
#if defined(__clang__)
constexpr bool backwards = false;
#else
constexpr bool backwards = true;
#endif

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep) + 5;
#pragma shingle overlap
  for (int i = 0; i < n; i++) {
    if constexpr (backwards)
      a[n - 1 - i] = payload(rank, i, rep);
    else
      a[i] = payload(rank, i, rep);
  }
  MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
}
