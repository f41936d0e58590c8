// A consumer unpacks rows by std::copy over bytes.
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
  MPI_Bcast(a, n, MPI_LONG, 0, MPI_COMM_WORLD);
  for (int i = 0; i < 20; i++)
    std::copy((const char *)&a[i * 100], (const char *)&a[i * 100 + 100], (char *)&b[i * 100]);
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
  CHECKSUM(r, 4);
}
