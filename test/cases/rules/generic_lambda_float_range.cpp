// A generic lambda serves an int range and a float range.
// expect: rewritten
// ranks: 2
#include "twice.h"

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep) + 5;
  auto sweep = [&](long *out, auto lo, auto hi) {
    for (auto x = lo; x < hi; x += 1)
      out[(int)x] = (long)(x * 4) + rank;
  };
#pragma shingle overlap
  sweep(a, 0, n);
  MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  sweep(b, 0.25f, 9.0f);
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
}
