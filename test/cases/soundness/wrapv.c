// Signed overflow is defined under -fwrapv, and is not allowed for.
// expect: rewritten
// ranks: 2
// flags: -fwrapv
#include "case.h"

static int rank, ranks;

static void test(int rep) {
  int n = 1000;
  long *a = calloc(n, sizeof *a), *b = calloc(n * ranks, sizeof *b);
  int big = 1 << 30;
#pragma shingle overlap
  for (int i = 0; i < n; i++)
    a[big * 4 + i] = payload(rank, i, rep);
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
