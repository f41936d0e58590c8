// The flag that guards a null pointer in an argument is cleared through an alias.
// expect: refuse late-argument
// ranks: 2
#include "twice.h"
struct options {
  int custom;
  int *count;
};

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  long r[4] = {0, 0, 0, 0};
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep) + 5;
  struct options opt = {1, NULL}, *o = &opt;
#pragma shingle overlap
  for (int i = 0; i < n; i++)
    a[i] = payload(rank, i, rep) + o->custom;
  opt.custom = 0;
  MPI_Allgather(a, o->custom ? *o->count : n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
  CHECKSUM(r, 4);
}
