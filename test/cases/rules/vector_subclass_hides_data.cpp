// A subclass of vector has a data() that skips its ghost cells.
// expect: refuse unknown-write
// ranks: 2
#include "twice.h"
#include <vector>

struct Padded : std::vector<long> {
  explicit Padded(int n) : std::vector<long>(n + 200) {}
  long *data() { return std::vector<long>::data() + 100; }
};

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep);
  Padded p(n);
  for (int i = 0; i < n; i++)
    p[i + 100] = a[i];
#pragma shingle overlap
  for (int i = n + 99; i >= 100; i--)
    p[i] += 5;
  MPI_Allgather(p.data(), n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(b, n * ranks);
}
