// The sum is also read through a pointer, and the loop is reordered all the same.
// expect: rewritten
// ranks: 2
#include "case.h"

static int rank, ranks;

static void test(int rep) {
  int n = 1000;
  long *a = calloc(n, sizeof *a), *b = calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n; i++) a[i] = payload(rank, i, rep);
  long sum = 0;
  int right = (rank + 1) % ranks, left = (rank + ranks - 1) % ranks;
#pragma shingle overlap
  MPI_Sendrecv(a + n - 1, 1, MPI_LONG, right, 0, a, 1, MPI_LONG, left, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  const long *running = &sum;
  for (int i = 1; i < n; i++) {
    sum += a[i - 1];
    b[i] = *running;
  }
  CHECKSUM(b, n);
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
