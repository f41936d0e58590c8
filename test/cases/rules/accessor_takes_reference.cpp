// An accessor takes its index by non-const reference.
// expect: refuse unknown-write
// ranks: 2
#include "twice.h"

class Grid {
  long *cells;

public:
  explicit Grid(long *p) : cells(p) {}
  long &at(int &i) { return cells[i]; }
};

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep);
  Grid g(a);
#pragma shingle overlap
  for (int i = 0; i < n; i++) {
    int k = i;
    g.at(k) = payload(rank, i, rep) + 5;
  }
  MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(b, n * ranks);
}
