// The wildcard of a token-ordered receive is a constant in a namespace.
// expect: rewritten
// ranks: 3
#include "twice.h"
#include <unistd.h>
namespace net {
const int any = MPI_ANY_SOURCE;
}

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep) + 5;
  int go = 0;
  if (rank == 0) {
    MPI_Recv(b, n, MPI_LONG, net::any, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Send(&go, 1, MPI_INT, 1, 1, MPI_COMM_WORLD);
    MPI_Recv(b + n, n, MPI_LONG, net::any, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  } else if (rank == 1) {
#pragma shingle overlap
    MPI_Recv(&go, 1, MPI_INT, 0, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Send(a, n, MPI_LONG, 0, 0, MPI_COMM_WORLD);
    for (int i = 0; i < n; i++)
      b[i] = i;
  } else {
    usleep(200000);
    MPI_Send(a, n, MPI_LONG, 0, 0, MPI_COMM_WORLD);
  }
  MPI_Barrier(MPI_COMM_WORLD);
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
}
