// A consumer's trip count divides by a field that is zero until the broadcast.
// expect: rewritten
// ranks: 2
#include "twice.h"

struct config {
  int block;
  long weight[2000];
};

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  struct config *c = calloc(1, sizeof *c);
  if (rank == 0) {
    c->block = 4;
    for (int i = 0; i < n; i++)
      c->weight[i] = payload(0, i, rep);
  }
#pragma shingle overlap
  MPI_Bcast(c, sizeof *c, MPI_BYTE, 0, MPI_COMM_WORLD);
  for (int i = 0; i < n / c->block; i++)
    b[i] = c->weight[i] + 1;
  CHECKSUM(b, n);
}
