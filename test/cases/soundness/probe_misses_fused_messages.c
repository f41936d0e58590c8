// MPI_Probe cannot see messages left in a fused envelope, and hangs. No warning.
// expect: rewritten
// ranks: 2
#include "case.h"

static int rank, ranks;

static void test(int rep) {
  int n = 1000;
  long *a = calloc(n, sizeof *a), *b = calloc(n * ranks, sizeof *b);
  if (rank == 0) {
#pragma shingle overlap match(f)
    for (int i = 0; i < 100; i++) { long v = payload(rank, i, rep); MPI_Send(&v, 1, MPI_LONG, 1, 0, MPI_COMM_WORLD); }
  } else if (rank == 1) {
    for (int round = 0; round < 10; round++) {
      MPI_Probe(0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
#pragma shingle overlap match(f)
      for (int i = 0; i < 10; i++) MPI_Recv(b + round * 10 + i, 1, MPI_LONG, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
  }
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
