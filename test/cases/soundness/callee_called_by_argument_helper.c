// An argument calls the marked function too, and that call borrows the site: SIGSEGV.
// expect: refuse conflict
// ranks: 2
#include "case.h"

static int rank, ranks;

static void scale(long *v, int n, long by) { for (int i = 0; i < n; i++) v[i] = by + i; }
static long weight(int rep) { long w[4]; scale(w, 4, rank + rep); return w[3]; }
static void test(int rep) {
  int n = 1000;
  long *a = calloc(n, sizeof *a), *b = calloc(n * ranks, sizeof *b);
#pragma shingle overlap
  scale(a, n, weight(rep));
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
