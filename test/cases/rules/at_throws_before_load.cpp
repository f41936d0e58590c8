// A missing table makes at throw, and the handler goes on.
// expect: rewritten
// ranks: 2
#include "twice.h"
#include <stdexcept>
#include <vector>

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  long r[4] = {0, 0, 0, 0};
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep) + 5;
  std::vector<long *> outputs;
  if (rep == 0)
    outputs.push_back(b);
  try {
#pragma shingle overlap
    MPI_Bcast(a, n, MPI_LONG, 0, MPI_COMM_WORLD);
    for (int i = 0; i < n; i++)
      outputs.at(0)[i] = a[i];
  } catch (const std::out_of_range &) {
    r[0] = 1;
  }
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
  CHECKSUM(r, 4);
}
