// An accessor uses a global time level that flips between call and loop.
// expect: rewritten
// ranks: 2
#include "twice.h"
static int level;
class Field {
  long *cells;
  int size;

public:
  Field(long *p, int n) : cells(p), size(n) {}
  long &operator()(int i) { return cells[level * size + i]; }
};

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  long r[4] = {0, 0, 0, 0};
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep) + 5;
  Field u(a, n);
  level = 1;
#pragma shingle overlap
  MPI_Bcast(a, n, MPI_LONG, 0, MPI_COMM_WORLD);
  level = 1 - level;
  for (int i = 0; i < n; i++)
    b[i] = u(i);
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
  CHECKSUM(r, 4);
}
