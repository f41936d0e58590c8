// A broadcast flag says whether the optional table exists.
// expect: rewritten
// ranks: 2
#include "twice.h"
struct table {
  long *weight;
};

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep) + 5;
  struct table own = {b}, *t = rep ? NULL : &own;
  int weighted = 1;
  if (rank == 0)
    weighted = t != NULL;
#pragma shingle overlap
  MPI_Bcast(&weighted, 1, MPI_INT, 0, MPI_COMM_WORLD);
  MPI_Bcast(a, n, MPI_LONG, 0, MPI_COMM_WORLD);
  for (int i = 0; i < n; i++)
    if (weighted)
      t->weight[i] = a[i] * 3;
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
}
