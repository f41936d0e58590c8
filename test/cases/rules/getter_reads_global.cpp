// An index method adds a global base that is set after the pragma.
// expect: rewritten
// ranks: 2
#include "twice.h"
static int base;
class Layout {
  int stride;

public:
  Layout(int s) : stride(s) {}
  int index(int i) const { return base + i * stride; }
};

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  long r[4] = {0, 0, 0, 0};
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep) + 5;
  Layout map(1);
  base = 0;
#pragma shingle overlap
  MPI_Bcast(a, n, MPI_LONG, 0, MPI_COMM_WORLD);
  base = 1000;
  for (int i = 0; i < 1000; i++)
    b[i] = a[map.index(i)];
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
  CHECKSUM(r, 4);
}
