// Two closures of one lambda share one slot for their capture.
// expect: refuse unknown-write
// ranks: 2
// flags: -std=c++20
#include "case.h"

static int rank, ranks;

static auto shifted(int by) { return [by](int i) { return i + by; }; }
static void test(int rep) {
  int n = 1000;
  long *a = (long *)calloc(n, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
#pragma shingle overlap
  for (int i = 0; i < n / 2; i++) {
    auto low = shifted(0), high = shifted(n / 2);
    a[low(i)] = payload(rank, i, rep);
    a[high(i)] = payload(rank, i + 1, rep);
  }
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
