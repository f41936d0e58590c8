// MPI_BOTTOM counts as an allocation of its own, so the write to the message is ignored.
// expect: refuse unknown-write
// ranks: 2
#include "case.h"

static int rank, ranks;

static void test(int rep) {
  int n = 1000;
  long *a = calloc(n, sizeof *a);
  int *perm = malloc(n * sizeof *perm);
  for (int i = 0; i < n; i++)
    perm[i] = n - 1 - i;
  MPI_Aint at; MPI_Datatype t;
  MPI_Get_address(a, &at);
  MPI_Type_create_hindexed(1, &n, &at, MPI_LONG, &t); MPI_Type_commit(&t);
  int m = 1000;
#pragma shingle overlap
  for (int i = 0; i < m; i++) a[perm[i]] = payload(rank, i, rep);
  MPI_Bcast(MPI_BOTTOM, 1, t, 0, MPI_COMM_WORLD);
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
