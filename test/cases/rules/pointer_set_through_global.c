// A table is attached through a global context before the loop uses it.
// expect: rewritten
// ranks: 2
#include "twice.h"
struct table {
  long *w;
};
struct mesh {
  struct table *t;
};
struct context {
  struct mesh *mesh;
};
static struct context *context;

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  long r[4] = {0, 0, 0, 0};
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep) + 5;
  struct table own = {b};
  struct mesh m = {NULL}, *view = &m;
  struct context c = {&m};
  context = &c;
#pragma shingle overlap
  MPI_Bcast(a, n, MPI_LONG, 0, MPI_COMM_WORLD);
  context->mesh->t = &own;
  for (int i = 0; i < n; i++)
    view->t->w[i] = a[i];
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
  CHECKSUM(r, 4);
}
