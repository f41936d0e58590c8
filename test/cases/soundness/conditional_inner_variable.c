// An inner loop's variable outlives the reordered loop, and only some iterations set it.
// expect: rewritten
// ranks: 2
#include "case.h"

static int rank, ranks;

static void test(int rep) {
  int n = 1000;
  long *a = calloc(n, sizeof *a), *b = calloc(n * ranks, sizeof *b);
  int peer = 1 - rank, j = 0;
#pragma shingle overlap
  MPI_Sendrecv(a + n - 1, 1, MPI_LONG, peer, 0, a, 1, MPI_LONG, peer, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  for (int i = 1; i < n; i++)
    if (i < 5)
      for (j = 0; j < i; j++)
        b[i] += a[i - 1];
  long last = j;
  CHECKSUM(&last, 1);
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
