// A subclass of vector has a size() of its own.
// expect: refuse loop-form
// ranks: 2
#include "twice.h"
#include <vector>

struct Matrix : std::vector<long> {
  int rows;
  Matrix(int r, int c) : std::vector<long>(r * c), rows(r) {}
  size_t size() const { return rows; }
};
static void fill(std::vector<long> &v, int rep) {
  for (size_t i = 0; i < v.size(); i++)
    v[i] = payload(rank, i, rep) + 5;
}

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep);
  Matrix m(n / 4, 4);
#pragma shingle overlap
  fill(m, rep);
  MPI_Allgather(m.data(), n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(b, n * ranks);
}
