// A public field of a private base is named at the pragma.
// expect: refuse unknown-write
// ranks: 2
#include "twice.h"

struct Storage {
  long *cells;
  int count;
};
class Field : Storage {
public:
  Field(long *p, int n) {
    cells = p;
    count = n;
  }
  void set(int i, long v) { cells[i] = v; }
};

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep);
  Field f(a, n);
#pragma shingle overlap
  for (int i = 0; i < n; i++)
    f.set(i, payload(rank, i, rep) + 5);
  MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(b, n * ranks);
}
