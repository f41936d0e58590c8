// The description names a global that a later macro hides: no longer compiles.
// expect: refuse unknown-write
// ranks: 2
#include "case.h"

static int rank, ranks;

static int shift = 0;
static void put(long *a, int i, long v) { a[shift + i] = v; }
#define shift 500
static void test(int rep) {
  int n = 1000;
  long *a = calloc(n, sizeof *a), *b = calloc(n * ranks, sizeof *b);
#pragma shingle overlap
  for (int i = 0; i < 500; i++)
    put(a, i, payload(rank, i, rep));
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
