// A generic range helper serves both indices and iterators.
// expect: rewritten
// ranks: 2
#include "twice.h"
#include <vector>
template <class I, class F> static void each(I first, I last, F f) {
  for (auto i = first; i != last; ++i)
    f(i);
}

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep) + 5;
#pragma shingle overlap
  each(0, n, [&](int i) { a[i] = payload(rank, i, rep); });
  MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  std::vector<long> v(b, b + 10);
  each(v.begin(), v.end(), [&](auto it) { a[0] += *it; });
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
}
