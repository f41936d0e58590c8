// A wide store starts at a field, and runs into the next elements.
// expect: rewritten
// ranks: 2
#include "twice.h"

struct cell {
  long value;
};
typedef long block __attribute__((vector_size(64), may_alias, aligned(8)));

static void test(int rep) {
  int n = 2000;
  long *a = calloc(n * ranks, sizeof *a), *b = calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep);
  struct cell *cells = (struct cell *)a;
#pragma shingle overlap
  for (int i = 4; i + 8 <= n; i += 8)
    *(block *)&cells[i].value += 5;
  MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(b, n * ranks);
}
