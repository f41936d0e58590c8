// A private constant that depends on the compiler gives the padding.
// expect: rewritten
// ranks: 2
#include "twice.h"
class Rows {
#if __GNUC__ >= 7 && !defined(__clang__)
  static constexpr int pad = 0;
#else
  static constexpr int pad = 400;
#endif
public:
  static void put(long *a, int i, long x) { a[i + pad] = x; }
};

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep) + 5;
#pragma shingle overlap
  for (int i = n - 1; i >= 0; i--)
    Rows::put(a, i, payload(rank, i, rep));
  MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
}
