// An edited callee evaluates its step for a caller with no iterations.
// expect: rewritten
// ranks: 2
#include "twice.h"

struct plan {
  int stride;
};
static void fill(long *to, int n, const struct plan *plan, int rep) {
  for (int i = 0; i < n; i += plan->stride)
    to[i] = payload(rank, i, rep) + 5;
}
struct plan *no_plan;

static void test(int rep) {
  int n = 2000;
  long *a = calloc(n * ranks, sizeof *a), *b = calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep);
  struct plan dense = {1};
  fill(a, rep - rep, no_plan, rep);
#pragma shingle overlap
  fill(a, n, &dense, rep);
  MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(b, n * ranks);
}
