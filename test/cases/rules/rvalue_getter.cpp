// The only getter of a private pointer is for rvalues.
// expect: refuse unknown-write
// ranks: 2
#include "twice.h"

class Buffer {
  long *cells;

public:
  explicit Buffer(long *p) : cells(p) {}
  long *release() && { return cells; }
  void set(int i, long v) { cells[i] = v; }
};

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep);
  Buffer f(a);
#pragma shingle overlap
  for (int i = 0; i < n; i++)
    f.set(i, payload(rank, i, rep) + 5);
  MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(b, n * ranks);
}
