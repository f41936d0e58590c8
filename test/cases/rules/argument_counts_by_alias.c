// The plan is attached after the loop, through a parameter that names the global state.
// expect: refuse late-argument
// ranks: 2
#include "twice.h"
struct plan {
  int count;
};
static struct state {
  struct plan *plan;
} state;
static void attach(struct state *s, struct plan *p) { s->plan = p; }

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep) + 5;
  struct plan p = {n};
  struct state *s = &state;
  state.plan = NULL;
#pragma shingle overlap
  for (int i = 0; i < n; i++)
    a[i] = payload(rank, i, rep);
  attach(s, &p);
  MPI_Allgather(a, state.plan->count, MPI_LONG, b, state.plan->count, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
}
