// The initialiser of a static local is not interpreted.
// expect: rewritten
// ranks: 2
// flags: -std=c++20
#include "case.h"

static int rank, ranks;

static int clear(long *a) { for (int k = 0; k < 100; k++) a[k] = -1; return 1; }
static void late(long *a) { static int once = clear(a); (void)once; }
static void test(int rep) {
  int n = 1000;
  long *a = (long *)calloc(n, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
#pragma shingle overlap
  for (int i = 0; i < n; i++) { a[i] = payload(rank, i, rep); if (i == 900) late(a); }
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
