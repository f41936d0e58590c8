// A wide load starts at a field, and runs into the next elements.
// expect: rewritten
// ranks: 2
#include "twice.h"

struct point {
  long x, y;
};
typedef long quad __attribute__((vector_size(32), may_alias, aligned(8)));

static void test(int rep) {
  int n = 2000;
  long *a = calloc(n * ranks, sizeof *a), *b = calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep);
  struct point *points = (struct point *)a;
#pragma shingle overlap
  MPI_Bcast(a, n, MPI_LONG, 0, MPI_COMM_WORLD);
  for (int i = 0; i < n / 2 - 1; i++) {
    quad q = *(quad *)&points[i].x;
    b[i] = q[0] + q[3];
  }
  CHECKSUM(b, n * ranks);
}
