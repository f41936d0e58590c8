// The right side of a struct assignment is evaluated before the left.
// expect: refuse unknown-read
// ranks: 2
// flags: -std=c++17
#include "twice.h"
#include <unistd.h>
struct Cell {
  long v;
};

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  long r[4] = {0, 0, 0, 0};
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep) + 5;
  Cell *in = (Cell *)calloc(n, sizeof(Cell)), *out = (Cell *)calloc(n, sizeof(Cell));
  for (int i = 0; i < n; i++)
    in[i].v = payload(rank, i, rep);
  int k = 0;
  if (rank == 0)
    usleep(20000);
#pragma shingle overlap
  MPI_Bcast(in, n, MPI_LONG, 0, MPI_COMM_WORLD);
  for (int i = 0; i < 3; i++)
    out[k++] = in[(3 - k) * 600];
  CHECKSUM(out, n);
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
  CHECKSUM(r, 4);
}
