// Two exchanges in a row reach a wildcard receiver in a fixed order.
// expect: rewritten
// ranks: 3
#include "twice.h"
#include <unistd.h>

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep) + 5;
  if (rank == 0) {
    MPI_Recv(b, 10, MPI_LONG, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Send(a, 1, MPI_LONG, 1, 1, MPI_COMM_WORLD);
    MPI_Recv(b + n, 10, MPI_LONG, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  } else if (rank == 1) {
#pragma shingle overlap
    MPI_Sendrecv(a + 1, 1, MPI_LONG, MPI_PROC_NULL, 1, a, 1, MPI_LONG, 0, 1, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    MPI_Sendrecv(a + 100, 10, MPI_LONG, 0, 0, a + n - 1, 1, MPI_LONG, MPI_PROC_NULL, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    for (int i = 1; i < n - 1; i++)
      b[i] = a[i - 1] + a[i + 1];
  } else {
    usleep(200000);
    MPI_Send(a, 10, MPI_LONG, 0, 0, MPI_COMM_WORLD);
  }
  MPI_Barrier(MPI_COMM_WORLD);
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
}
