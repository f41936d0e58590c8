// A wrapper reduces into a local vector on the root and copies it out.
// expect: refuse local-buffer
// ranks: 2
#include "twice.h"
#include <vector>
static void total(const long *mine, long *out, int n) {
  std::vector<long> sum(n);
  MPI_Reduce(mine, rank == 0 ? sum.data() : nullptr, n, MPI_LONG, MPI_SUM, 0, MPI_COMM_WORLD);
  memcpy(out, sum.data(), n * sizeof *out);
}

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  long r[4] = {0, 0, 0, 0};
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep) + 5;
  long *c = (long *)calloc(n, sizeof *c);
#pragma shingle overlap
  total(a, c, n);
  for (int i = 0; i < n; i++)
    b[i] = c[i] + 1;
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
  CHECKSUM(r, 4);
}
