// A test of the rank in `?:` is not refused as one in `if` is, and the job hangs.
// expect: refuse rank-dependent
// ranks: 2
#include "case.h"

static int rank, ranks;

static void share(long *a, int n) { MPI_Bcast(a, n, MPI_LONG, 0, MPI_COMM_WORLD); }
static void produce(long *a, int n, int rep) {
#pragma shingle overlap
  for (int i = 0; i < n; i++) a[i] = payload(rank, i, rep);
  MPI_Bcast(a, n, MPI_LONG, 0, MPI_COMM_WORLD);
}
static void test(int rep) {
  int n = 1000;
  long *a = calloc(n, sizeof *a);
  rank == 0 ? produce(a, n, rep) : share(a, n);
  CHECKSUM(a, n);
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
