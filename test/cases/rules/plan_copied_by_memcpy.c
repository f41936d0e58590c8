// The pointer that an argument follows is set by memcpy through an alias.
// expect: refuse late-argument
// ranks: 2
#include "twice.h"
struct plan {
  int count;
};
struct job {
  struct plan *plan;
};

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  long r[4] = {0, 0, 0, 0};
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep) + 5;
  struct plan full = {n};
  struct job fresh = {&full}, now = {NULL}, *current = &now;
#pragma shingle overlap
  for (int i = 0; i < n; i++)
    a[i] = payload(rank, i, rep) + !current->plan;
  memcpy(&now, &fresh, sizeof now);
  MPI_Allgather(a, current->plan->count, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
  CHECKSUM(r, 4);
}
