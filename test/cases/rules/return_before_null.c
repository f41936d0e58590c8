// A callee returns from its loop before it uses a missing table.
// expect: rewritten
// ranks: 2
#include "twice.h"
struct list {
  long *value;
};
static long total(const struct list *l, int used, int i) {
  long s = 0;
  for (int k = 0; k < 4; k++) {
    if (k == used)
      return s;
    s += l->value[i * 4 + k];
  }
  return s;
}

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep) + 5;
  struct list own = {a}, *l = rank ? NULL : &own;
  int used = rank ? 0 : 4;
#pragma shingle overlap
  MPI_Bcast(a, n, MPI_LONG, 0, MPI_COMM_WORLD);
  for (int i = 0; i < n / 4; i++)
    b[i] = total(l, used, i);
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
}
