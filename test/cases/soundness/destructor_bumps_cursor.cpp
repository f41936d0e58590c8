// The destructor's change to `k` is applied at the declaration.
// expect: rewritten
// ranks: 2
// flags: -std=c++20
#include "case.h"

static int rank, ranks;

struct Advance { int &k; ~Advance() { k -= 100; } };
static void test(int rep) {
  int n = 1000;
  long *a = (long *)calloc(n, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
#pragma shingle overlap
  for (int i = 0; i < n - 100; i++) {
    int k = i + 100;
    { Advance g{k}; k = i + 100; }
    a[k] = payload(rank, i, rep);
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
