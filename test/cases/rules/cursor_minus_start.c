// A subscript is the distance that a cursor in memory has moved in this row.
// expect: refuse unknown-write
// ranks: 2
#include "twice.h"
struct writer {
  int pos;
};

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  long r[4] = {0, 0, 0, 0};
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep) + 5;
  struct writer state = {0}, *w = &state;
#pragma shingle overlap
  for (int i = 0; i < 20; i++) {
    int start = w->pos;
    for (int j = 0; j < 100; j++) {
      a[i * 100 + (w->pos - start)] = payload(rank, i, rep) + j;
      w->pos++;
    }
  }
  MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
  CHECKSUM(r, 4);
}
