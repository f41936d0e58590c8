// An exception leaves a function whose consumer stands under a case label.
// expect: rewritten
// ranks: 2
#include "twice.h"
#include <stdexcept>
#include <vector>
static void step(int mode, std::vector<long> &out) {
  int n = 100000;
  std::vector<long> in(n, rank + 7);
  switch (mode) {
  case 1:
#pragma shingle overlap
    MPI_Bcast(in.data(), n, MPI_LONG, 0, MPI_COMM_WORLD);
    for (int i = 0; i < n; i++)
      out.at(i) = in[i];
    break;
  }
}

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep) + 5;
  std::vector<long> out(10);
  try {
    step(1, out);
  } catch (const std::out_of_range &) {
    b[0] = out[9];
  }
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
}
