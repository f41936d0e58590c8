// A class template walks indices in one instance and pointers in another.
// expect: rewritten
// ranks: 2
#include "twice.h"
template <class T> struct Range {
  T lo, hi;
  template <class F> void each(F f) const {
    for (T i = lo; i < hi; ++i)
      f(i);
  }
};

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep) + 5;
  Range<int> cells{0, n};
#pragma shingle overlap
  cells.each([&](int i) { a[i] = payload(rank, i, rep); });
  MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  Range<long *>{b, b + 10}.each([](long *p) { *p += 1; });
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
}
