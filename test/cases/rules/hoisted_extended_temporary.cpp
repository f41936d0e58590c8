// A hoisted consumer is left by an exception, and its buffer is an extended temporary.
// expect: rewritten
// ranks: 2
#include "twice.h"
#include <stdexcept>
#include <vector>
static void step(int mode, int n, std::vector<long> &out) {
  auto &&in = std::vector<long>(n, rank);
  switch (mode) {
  default:
#pragma shingle overlap
    MPI_Bcast(in.data(), n, MPI_LONG, 0, MPI_COMM_WORLD);
    for (int i = 0; i < n; i++)
      out.at(i) = in[i];
  }
}

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  long r[4] = {0, 0, 0, 0};
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep) + 5;
  std::vector<long> out(10);
  try {
    step(rep, 5000000, out);
  } catch (const std::out_of_range &) {
    r[0] = out[9] + 1;
  }
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
  CHECKSUM(r, 4);
}
