// A range-for over std::views::iota.
// expect: overlap
// ranks: 2
// flags: -std=c++20
#include "case.h"
#include <ranges>

static int rank, ranks;

static void test(int rep) {
  int n = 1000;
  long *a = (long *)calloc(n, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  WATCH(&a[n - 1]);
#pragma shingle overlap
  for (int i : std::views::iota(0, n)) a[i] = payload(rank, i, rep);
  MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(b, n * ranks);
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
