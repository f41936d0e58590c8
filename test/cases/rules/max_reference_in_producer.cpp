// A reference that std::max picked leads into the receive buffer.
// expect: rewritten
// ranks: 2
#include "twice.h"
#include <algorithm>
static void fill(long *a, const long *old, int n, int rep) {
  const long &top = std::max(old[0], old[1]);
  for (int i = 0; i < n; i++)
    a[i] = top + payload(rank, i, rep);
}

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep) + 5;
#pragma shingle overlap
  fill(a, b, n, rep);
  MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
}
