// The same through a vector that lives in one iteration.
// expect: refuse unknown-write
// ranks: 2
#include "twice.h"
#include <vector>

struct Row {
  long *cells;
  Row(long *p, long v) : cells(p) {
    for (int j = 0; j < 10; j++)
      p[j] = v + j;
  }
};

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep);
#pragma shingle overlap
  for (int i = 0; i < n / 10; i++) {
    std::vector<Row> rows;
    long *first = a + i * 10;
    rows.emplace_back(first, payload(rank, i, rep) + 5);
  }
  MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(b, n * ranks);
}
