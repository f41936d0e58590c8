// A global flag is cleared by name, and tested through a pointer.
// expect: rewritten
// ranks: 2
#include "twice.h"
struct table {
  long *w;
};
static int enabled;
static void fill(long *u, int n, const int *flag, struct table *t, int rep) {
  enabled = t != NULL;
  for (int i = 0; i < n; i++) {
    u[i] = payload(rank, i, rep);
    if (*flag)
      t->w[i] = 1;
  }
}

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  long r[4] = {0, 0, 0, 0};
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep) + 5;
  const int *flag = &enabled;
  struct table *t = NULL;
  enabled = 1;
#pragma shingle overlap
  fill(a, n, flag, t, rep);
  MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
  CHECKSUM(r, 4);
}
