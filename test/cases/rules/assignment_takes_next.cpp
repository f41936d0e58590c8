// A struct is stored at a cursor that its right side moves.
// expect: refuse unknown-write
// ranks: 2
// flags: -std=c++17
#include "twice.h"
struct Cell {
  long v;
};
static Cell next(int &k, long v) {
  k += 100;
  return Cell{v};
}

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  long r[4] = {0, 0, 0, 0};
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep) + 5;
  Cell *out = (Cell *)calloc(n, sizeof(Cell));
  int k = -100;
#pragma shingle overlap
  for (int i = 0; i < 20; i++)
    out[k] = next(k, payload(rank, i, rep));
  MPI_Allgather(out, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
  CHECKSUM(r, 4);
}
