// Cells are dealt out to the ranks in turn, by a remainder and a quotient.
// expect: overlap
// ranks: 2
#include "case.h"

static int rank, ranks;

static void test(int rep) {
  int n = 1000;
  long *a = calloc(n, sizeof *a), *b = calloc(n * ranks, sizeof *b);
  int h = n / ranks;
  WATCH(&a[h * ranks - 1]);
#pragma shingle overlap
  for (int i = 0; i < h * ranks; i++)
    a[(i % ranks) * h + i / ranks] = payload(rank, i, rep);
  MPI_Alltoall(a, h, MPI_LONG, b, h, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(b, n);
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
