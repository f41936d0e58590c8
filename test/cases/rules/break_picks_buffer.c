// A search loop points a cursor at the message just before it breaks.
// expect: refuse unknown-write
// ranks: 2
#include "twice.h"

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  long r[4] = {0, 0, 0, 0};
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep) + 5;
  long *spare = (long *)calloc(n, sizeof *spare);
  int wanted[3] = {7, 1, 0};
#pragma shingle overlap
  for (int i = 0; i < n; i++) {
    long *to = spare;
    for (int k = 0; k < 3; k++)
      if (wanted[k] == i % 2) {
        to = a;
        break;
      }
    to[i] = payload(rank, i, rep);
  }
  MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(spare, n);
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
  CHECKSUM(r, 4);
}
