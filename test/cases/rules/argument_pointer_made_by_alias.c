// The result is made after the loop, through another name for the context.
// expect: rewritten
// ranks: 2
#include "twice.h"
struct result {
  long *data;
};
struct context {
  struct result *out;
};
static struct context *current;

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep) + 5;
  struct context *c = calloc(1, sizeof *c);
  struct result held = {b};
  current = c;
#pragma shingle overlap
  for (int i = 0; i < n; i++)
    a[i] = payload(rank, i, rep);
  current->out = &held;
  MPI_Allgather(a, n, MPI_LONG, c->out->data, n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
}
