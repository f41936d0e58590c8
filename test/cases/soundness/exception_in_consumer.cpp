// Iterations are reordered although `at` may throw, so other iterations have run at the catch.
// expect: rewritten
// ranks: 2
// flags: -std=c++20
#include "case.h"
#include <stdexcept>
#include <vector>

static int rank, ranks;

static void test(int rep) {
  int n = 1000;
  long *a = (long *)calloc(n, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  std::vector<long> kept(700);
  for (int i = 0; i < n; i++)
    a[i] = payload(rank, i, rep);
  try {
#pragma shingle overlap
    MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
    for (int i = 0; i < n * ranks; i++)
      kept.at(i) = b[i];
  } catch (const std::out_of_range &) {
  }
  CHECKSUM(kept.data(), 700);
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
