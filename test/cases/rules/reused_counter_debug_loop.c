// An inner counter of an optional loop also records the last match.
// expect: rewritten
// ranks: 2
#include "twice.h"
#include <unistd.h>

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  long r[4] = {0, 0, 0, 0};
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep) + 5;
  int j = -1, smooth = 0;
  if (rank == 0)
    usleep(20000);
#pragma shingle overlap
  MPI_Sendrecv(&a[n - 2], 1, MPI_LONG, (rank + 1) % ranks, 0, &a[0], 1, MPI_LONG,
               (rank + ranks - 1) % ranks, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  for (int i = 1; i < n - 1; i++) {
    b[i] = a[i - 1] + a[i + 1];
    if (smooth)
      for (j = 0; j < 3; j++)
        b[i] /= 2;
    if (b[i] > 0 && i < 900)
      j = i;
  }
  r[0] = j;
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
  CHECKSUM(r, 4);
}
