// Rows are serialised by std::copy between two pointers that are cast to char.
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
  long *c = (long *)calloc(n, sizeof *c);
  for (int i = 0; i < n; i++)
    c[i] = 3 * payload(rank, i, rep);
  char *out = (char *)a;
#pragma shingle overlap
  for (int i = 0; i < 20; i++)
    std::copy((char *)(c + i * 100), (char *)(c + (i + 1) * 100), out + i * 800);
  MPI_Allgather(out, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
  CHECKSUM(r, 4);
}
