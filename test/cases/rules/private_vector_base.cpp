// A class inherits privately from vector and exposes its subscript.
// expect: rewritten
// ranks: 2
#include "twice.h"
#include <vector>

class Samples : std::vector<long> {
public:
  explicit Samples(int n) : std::vector<long>(n) {}
  using std::vector<long>::operator[];
};

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep);
  Samples s(n);
#pragma shingle overlap
  MPI_Bcast(a, n, MPI_LONG, 0, MPI_COMM_WORLD);
  for (int i = 0; i < n; i++)
    s[i] = a[i];
  b[0] = s[n - 1];
  CHECKSUM(b, n * ranks);
}
