// Two files instantiate a header's site. One inlines it, or the linker keeps one of their copies.
// expect: interior, interior, interior
// ranks: 2 3
// project: operator_elsewhere.cpp
#include "operator.h"

int main(int argc, char **argv) {
  int rank, ranks;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  solver::Operator<long> a(rank, ranks);
  std::vector<long> x(a.ROWS + a.GHOSTS), y(a.ROWS);
  for (int rep = 0; rep < 4; rep++) {
    for (int row = 0; row < a.ROWS; row++)
      x[row] = payload(rank, row, rep);
    WATCH_RESULT(y.data(), y.size());
    if (rep % 2)
      apply_elsewhere(a, x, y);
    else
      a.apply(x, y, 3);
    CHECKSUM(y.data(), y.size());
  }
  MPI_Finalize();
  return 0;
}
