// The receiver's wrapper takes the data and a length, so the sender marks both its calls.
// expect: rewritten
// ranks: 2
#include "twice.h"

static void take(long *b, int n, int *length) {
  MPI_Recv(b, n, MPI_LONG, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Recv(length, 1, MPI_INT, 0, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  int length = 0;
  if (rank == 0) {
#pragma shingle overlap match(m)
    for (int i = 0; i < n; i++)
      a[i] = payload(rank, i, rep);
    MPI_Send(a, n, MPI_LONG, 1, 0, MPI_COMM_WORLD);
#pragma shingle overlap match(m)
    MPI_Send(&n, 1, MPI_INT, 1, 1, MPI_COMM_WORLD);
  } else {
#pragma shingle overlap match(m)
    take(b, n, &length);
  }
  CHECKSUM(b, n);
  CHECKSUM(&length, 1);
}
