// Rows of a message are filled by std::fill over their bytes.
// expect: rewritten
// ranks: 2
#include "twice.h"
#include <algorithm>

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  long r[4] = {0, 0, 0, 0};
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep) + 5;
#pragma shingle overlap
  for (int i = 0; i < 20; i++)
    std::fill(reinterpret_cast<char *>(&a[i * 100]), reinterpret_cast<char *>(&a[i * 100 + 100]),
              char(i + rank));
  MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
  CHECKSUM(r, 4);
}
