// Two subobjects of one base class share their fields' slots.
// expect: refuse unknown-write
// ranks: 2
// flags: -std=c++20
#include "case.h"

static int rank, ranks;

template <int> struct Tag; struct Idx { int v; };
struct Row : Idx {}; struct Col : Idx {}; struct Cell : Row, Col {};
static void test(int rep) {
  int n = 1000;
  long *a = (long *)calloc(n, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
#pragma shingle overlap
  for (int i = 0; i < n; i++) { Cell c; c.Row::v = n - 1 - i; c.Col::v = i; a[c.Row::v] = payload(rank, i, rep); }
  MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(b, n * ranks);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  for (int rep = 0; rep < 2; rep++)
    test(rep);
  MPI_Finalize();
  return 0;
}
