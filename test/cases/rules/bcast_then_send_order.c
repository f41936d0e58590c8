// A broadcast orders a send after another rank's wildcard receive.
// expect: rewritten
// ranks: 3
#include "twice.h"
#include <unistd.h>

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep) + 5;
  int go[100] = {0};
  if (rank == 2) {
    usleep(200000);
    MPI_Send(a, 10, MPI_LONG, 0, 0, MPI_COMM_WORLD);
  }
  if (rank == 0)
    MPI_Recv(b, 10, MPI_LONG, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  int to = rank == 1 ? 0 : MPI_PROC_NULL;
#pragma shingle overlap
  MPI_Bcast(go, 100, MPI_INT, 0, MPI_COMM_WORLD);
#pragma shingle overlap tile(whole)
  for (int i = 0; i < n; i++)
    a[i] = payload(rank, i, rep);
  MPI_Send(a, 10, MPI_LONG, to, 0, MPI_COMM_WORLD);
  if (rank == 0)
    MPI_Recv(b + 10, 10, MPI_LONG, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Barrier(MPI_COMM_WORLD);
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
}
