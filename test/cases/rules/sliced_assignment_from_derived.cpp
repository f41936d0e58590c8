// Only the base of another object is copied.
// expect: refuse unknown-write
// ranks: 2
#include "twice.h"

struct Base {
  int first;
};
struct Window : Base {
  int shift;
  void rebase(const Base &other) { Base::operator=(other); }
};

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep);
  Window origin;
  origin.first = 0;
  origin.shift = -500;
#pragma shingle overlap
  for (int i = 0; i < n; i++) {
    Window w;
    w.shift = 0;
    w.rebase(origin);
    a[i + w.shift] = payload(rank, i, rep) + 5;
  }
  MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(b, n * ranks);
}
