// An istream over a streambuf with no overrides reads the receive buffer.
// expect: refuse unknown-read
// ranks: 2
#include "twice.h"
#include <istream>

struct MemoryBuffer : std::streambuf {
  MemoryBuffer(char *p, size_t size) { setg(p, p, p + size); }
};

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep);
  MemoryBuffer memory((char *)a, n * sizeof *a);
  std::istream in(&memory);
#pragma shingle overlap
  MPI_Bcast(a, n, MPI_LONG, 0, MPI_COMM_WORLD);
  for (int i = 0; i < n; i++) {
    long v;
    in.read((char *)&v, sizeof v);
    b[i] = v;
  }
  CHECKSUM(b, n * ranks);
}
