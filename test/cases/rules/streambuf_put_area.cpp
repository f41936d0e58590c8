// An ostream over a streambuf with no overrides fills the send buffer.
// expect: refuse unknown-write
// ranks: 2
#include "twice.h"
#include <ostream>

struct MemoryBuffer : std::streambuf {
  MemoryBuffer(char *p, size_t size) { setp(p, p + size); }
};

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep);
  MemoryBuffer memory((char *)a, n * sizeof *a);
  std::ostream out(&memory);
#pragma shingle overlap
  for (int i = 0; i < n; i++) {
    long v = payload(rank, i, rep) + 5;
    out.write((const char *)&v, sizeof v);
  }
  MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(b, n * ranks);
}
