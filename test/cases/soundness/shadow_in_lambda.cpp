// The description names a global, and gets the enclosing function's local.
// expect: rewritten
// ranks: 2
// flags: -std=c++20
#include "case.h"

static int rank, ranks;

static int offset = 0;
static void put(long *a, int i, long v) { a[offset + i] = v; }
static void test(int rep) {
  int n = 1000;
  long *a = (long *)calloc(n, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  int offset = 500;
  auto step = [&] {
#pragma shingle overlap
    for (int i = 0; i < 500; i++) put(a, i, payload(rank, i, rep));
    MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(b, n * ranks);
  };
  step(); CHECKSUM(&offset, 1);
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
