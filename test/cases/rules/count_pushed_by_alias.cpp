// The count of a call is pushed into an empty vector through a reference.
// expect: refuse late-argument
// ranks: 2
#include "twice.h"
#include <vector>
static void run(long *a, long *b, int n, int rep, std::vector<int> &made,
                const std::vector<int> &counts) {
#pragma shingle overlap
  for (int i = 0; i < n; i++)
    a[i] = payload(rank, i, rep);
  made.push_back(n);
  MPI_Allgather(a, counts[0], MPI_LONG, b, counts[0], MPI_LONG, MPI_COMM_WORLD);
}

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  long r[4] = {0, 0, 0, 0};
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep) + 5;
  std::vector<int> counts;
  run(a, b, n, rep, counts, counts);
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
  CHECKSUM(r, 4);
}
