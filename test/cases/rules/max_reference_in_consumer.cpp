// A reference from std::max follows a cursor through the received array.
// expect: rewritten
// ranks: 2
#include "twice.h"
#include <algorithm>

static int lowest = 0;

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep);
  int next = 1;
  const int &slot = std::max(next, lowest);
#pragma shingle overlap
  MPI_Bcast(a, n, MPI_LONG, 0, MPI_COMM_WORLD);
  for (int i = 1; i < n; i++) {
    b[i] = a[slot];
    next++;
  }
  CHECKSUM(b, n * ranks);
}
