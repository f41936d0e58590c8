// A constructor run by emplace_back writes through a pointer that was passed as an lvalue.
// expect: refuse unknown-write
// ranks: 2
#include "twice.h"
#include <vector>

struct Handle {
  long *cell;
  Handle(long *p, long v) : cell(p) { *p = v; }
};

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep);
  std::vector<Handle> handles;
  handles.reserve(n);
#pragma shingle overlap
  for (int i = 0; i < n; i++) {
    long *cell = a + i;
    handles.emplace_back(cell, payload(rank, i, rep) + 5);
  }
  MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(b, n * ranks);
}
