// The inner call of the same function borrows the site.
// expect: refuse conflict
// ranks: 2
#include "case.h"

static int rank, ranks;

static int fill(long *v, int n, int seed) {
  for (int i = 0; i < n; i++)
    v[i] = seed + i;
  return seed + 7;
}
static void test(int rep) {
  int n = 1000;
  long *a = calloc(n, sizeof *a), *b = calloc(n * ranks, sizeof *b);
  long *c = calloc(n, sizeof *c);
#pragma shingle overlap
  fill(a, n, fill(c, n, rank + rep));
  MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(b, n * ranks);
  CHECKSUM(c, n);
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
