// A range-based loop runs over a valarray.
// expect: rewritten
// ranks: 2
#include "twice.h"
#include <valarray>

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep);
  std::valarray<long> v(n);
  long next = rank + rep;
  long *first = &v[0];
#pragma shingle overlap
  for (long &x : v)
    x = next++;
  MPI_Allgather(first, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(b, n * ranks);
}
