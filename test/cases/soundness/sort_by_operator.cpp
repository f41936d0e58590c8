// std::sort calls an operator< that looks its keys up in the receive buffer.
// expect: refuse unknown-read
// ranks: 2
#include "case.h"

#include <algorithm>

static long *keys;

struct Index {
  int at;
  bool operator<(const Index &other) const { return keys[at] < keys[other.at]; }
};

int main(int argc, char **argv) {
  int rank, ranks;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);

  int rows = 200, width = 50, n = rows * width;
  keys = new long[n]();
  Index *order = new Index[n];
  for (int i = 0; i < n; i++) {
    order[i].at = i;
    keys[i] = rank == 0 ? i * 7919L % n : 0;
  }
#pragma shingle overlap
  MPI_Bcast(keys, n, MPI_LONG, 0, MPI_COMM_WORLD);
  for (int r = 0; r < rows; r++)
    std::sort(order + r * width, order + (r + 1) * width);
  CHECKSUM(order, n);
  MPI_Finalize();
  return 0;
}
