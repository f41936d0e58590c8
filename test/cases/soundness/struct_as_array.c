// A struct's first field is indexed as an array (common, though not strictly conforming).
// expect: refuse unknown-write
// ranks: 2
#include "case.h"

static int rank, ranks;

struct v3 { long x, y, z, w; };
static void test(int rep) {
  int n = 1000;
  long *a = calloc(n, sizeof *a), *b = calloc(n * ranks, sizeof *b);
  int *perm = malloc(n * sizeof *perm);
  for (int i = 0; i < n; i++)
    perm[i] = n - 1 - i;
  struct v3 *p = (struct v3 *)a;
#pragma shingle overlap
  for (int i = 0; i < n; i++)
    (&p[0].x)[perm[i]] = payload(rank, i, rep);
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
