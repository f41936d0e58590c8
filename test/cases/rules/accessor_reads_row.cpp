// An accessor uses a global row that each iteration sets.
// expect: refuse unknown-read
// ranks: 2
#include "twice.h"
static int row;
class Grid {
  long *cells;

public:
  Grid(long *p) : cells(p) {}
  long &at(int j) { return cells[row * 100 + j]; }
};

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  long r[4] = {0, 0, 0, 0};
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep) + 5;
  Grid g(a);
  row = 0;
#pragma shingle overlap
  MPI_Bcast(a, n, MPI_LONG, 0, MPI_COMM_WORLD);
  for (int i = 0; i < 20; i++) {
    row = i;
    for (int j = 0; j < 100; j++)
      b[i * 100 + j] = g.at(j);
  }
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
  CHECKSUM(r, 4);
}
