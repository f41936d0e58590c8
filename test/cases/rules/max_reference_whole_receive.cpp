// A reference that std::max picked leads into the buffer of a receive that starts early.
// expect: rewritten
// ranks: 2
#include "twice.h"
#include <algorithm>
#include <unistd.h>
static void fill(long *a, const long *old, int n, int rep) {
  const long &top = std::max(old[0], old[1]);
  for (int i = 0; i < n; i++) {
    if (i % 100 == 0)
      usleep(2000);
    a[i] = top + payload(rank, i, rep);
  }
}

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep) + 5;
  if (rank == 0) {
    MPI_Send(a, 10, MPI_LONG, 1, 0, MPI_COMM_WORLD);
  } else {
    fill(a, b, n, rep);
#pragma shingle overlap tile(whole)
    MPI_Recv(b, 10, MPI_LONG, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
}
