// The loop attaches a table through one name and uses it through another.
// expect: rewritten
// ranks: 2
#include "twice.h"
struct table {
  long *w;
};
struct mesh {
  struct table *t;
};

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  long r[4] = {0, 0, 0, 0};
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep) + 5;
  struct table own = {a};
  struct mesh m = {NULL}, *view = &m;
#pragma shingle overlap
  for (int i = 0; i < n; i++) {
    if (i == 0)
      m.t = &own;
    view->t->w[i] = payload(rank, i, rep);
  }
  MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
  CHECKSUM(r, 4);
}
