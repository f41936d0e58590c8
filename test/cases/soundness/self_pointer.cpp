// A pointer to a member, taken in the constructor, leads to another slot than the object's.
// expect: refuse unknown-write
// ranks: 2
// flags: -std=c++20
#include "case.h"

static int rank, ranks;

struct Cursor { int k; int *p; Cursor(int i) : k(i), p(&k) {} };
static void test(int rep) {
  int n = 1000;
  long *a = (long *)calloc(n, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
#pragma shingle overlap
  for (int i = 0; i < n; i++) { Cursor c(i); *c.p = n - 1 - i; a[c.k] = payload(rank, i, rep); }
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
