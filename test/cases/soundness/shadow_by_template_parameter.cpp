// The description names a global that a template parameter hides: no longer compiles.
// expect: rewritten
// ranks: 2
// flags: -std=c++20
#include "case.h"

static int rank, ranks;

static int Pad = 0;
static void put(long *a, int i, long v) { a[Pad + i] = v; }
template <int Pad> void step(long *a, long *b, int n, int rep) {
#pragma shingle overlap
  for (int i = 0; i < Pad; i++) put(a, i, payload(rank, i, rep));
  MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(b, n * ranks);
}
static void test(int rep) { int n = 1000;
  long *a = (long *)calloc(n, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  step<500>(a, b, n, rep); }

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  for (int rep = 0; rep < 2; rep++)
    test(rep);
  MPI_Finalize();
  return 0;
}
