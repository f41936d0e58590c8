// As vector_of_vectors, with linear subscripts only.
// expect: refuse unknown-write
// ranks: 2
// flags: -std=c++20
#include "case.h"
#include <vector>

static int rank, ranks;

static void test(int rep) {
  int n = 1000;
  std::vector<std::vector<long>> rows(8, std::vector<long>(n)); std::vector<long> sum(n);
#pragma shingle overlap
  for (int r = 0; r < 8; r++)
    rows[r][r * 100] = payload(rank, r, rep);
  MPI_Allreduce(rows[7].data(), sum.data(), n, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
  CHECKSUM(sum.data(), n);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  for (int rep = 0; rep < 2; rep++)
    test(rep);
  MPI_Finalize();
  return 0;
}
