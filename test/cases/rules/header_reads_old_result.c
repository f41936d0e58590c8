// The header's setup reads the buffer of a receive that starts early.
// expect: rewritten
// ranks: 2
#include "twice.h"
#include <unistd.h>

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep) + 5;
  long seed;
  int i;
  if (rank == 0) {
    MPI_Send(a, 10, MPI_LONG, 1, 0, MPI_COMM_WORLD);
  } else {
    usleep(100000);
    for (seed = b[0], i = 0; i < n; i++)
      a[i] = seed + i;
#pragma shingle overlap tile(whole)
    MPI_Recv(b, 10, MPI_LONG, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
}
