// A consumer reads as many cells as a vector has grown by.
// expect: refuse unknown-read
// ranks: 2
#include "twice.h"
#include <vector>

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  long r[4] = {0, 0, 0, 0};
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep) + 5;
  std::vector<int> seen;
  seen.reserve(8 * n);
#pragma shingle overlap
  MPI_Bcast(a, n, MPI_LONG, 0, MPI_COMM_WORLD);
  for (int i = 0; i < n; i++) {
    const size_t old = seen.size();
    seen.push_back(i);
    for (size_t k = 0; k < seen.size() - old; k++)
      b[i] += a[i + k];
  }
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
  CHECKSUM(r, 4);
}
