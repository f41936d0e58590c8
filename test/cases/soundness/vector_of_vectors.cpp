// Two spellings of one inner vector count as separate allocations, so the write is ignored.
// expect: refuse unknown-write
// ranks: 2
// flags: -std=c++20
#include "case.h"
#include <vector>

static int rank, ranks;

static void test(int rep) {
  int n = 1000;
  std::vector<std::vector<long>> bins(2, std::vector<long>(n));
  std::vector<int> kind(n); std::vector<long> sum(n);
#pragma shingle overlap
  for (int i = 0; i < n; i++)
    bins[kind[i]][i] = payload(rank, i, rep);
  MPI_Allreduce(bins[0].data(), sum.data(), n, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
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
