// The lambda that holds the loop is also used in a constant expression.
// expect: refuse unsupported
// ranks: 2
// flags: -std=c++17
#include "twice.h"

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  long r[4] = {0, 0, 0, 0};
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep) + 5;
  auto sum = [](const long *v, int count) {
    long s = 0;
    for (int i = 0; i < count; i++)
      s += v[i];
    return s;
  };
  static constexpr long widths[3] = {1, 2, 3};
  constexpr long total = sum(widths, 3);
#pragma shingle overlap
  MPI_Bcast(a, n, MPI_LONG, 0, MPI_COMM_WORLD);
  r[0] = sum(a, n);
  r[1] = total;
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
  CHECKSUM(r, 4);
}
