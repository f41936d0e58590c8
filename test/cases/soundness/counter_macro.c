// The arguments are written twice, so later uses of __COUNTER__ change.
// expect: rewritten
// ranks: 2
#include "case.h"

static int rank, ranks;

static void test(int rep) {
  int n = 1000;
  long *a = calloc(n, sizeof *a);
#pragma shingle overlap
  for (int i = 0; i < n; i++)
    a[i] = payload(rank, i, rep);
  MPI_Bcast(a, n, MPI_LONG, __COUNTER__ % 1, MPI_COMM_WORLD);
  a[0] = __COUNTER__;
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
