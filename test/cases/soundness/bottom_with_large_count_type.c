// MPI_BOTTOM with a type of absolute addresses that was made by a large-count constructor.
// expect: rewritten
// ranks: 2
#include "case.h"

int main(int argc, char **argv) {
  int rank, ranks;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);

  int n = 2000;
  long *a = calloc(n, sizeof *a), *b = calloc(n, sizeof *b);
  MPI_Aint at_a, at_b;
  MPI_Get_address(a, &at_a);
  MPI_Get_address(b, &at_b);
  MPI_Count lengths[] = {n, n}, places[] = {at_a, at_b};
  MPI_Datatype both;
  MPI_Type_create_hindexed_c(2, lengths, places, MPI_LONG, &both);
  MPI_Type_commit(&both);
#pragma shingle overlap
  for (int i = 0; i < n; i++) {
    a[i] = payload(rank, i, 0);
    b[i] = payload(rank, i, 1);
  }
  MPI_Bcast(MPI_BOTTOM, 1, both, 0, MPI_COMM_WORLD);
  CHECKSUM(a, n);
  CHECKSUM(b, n);
  MPI_Type_free(&both);
  MPI_Finalize();
  return 0;
}
