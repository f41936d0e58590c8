// A fused sender waits in its loop for a file that the receiver makes.
// expect: refuse unsupported, rewritten
// ranks: 2
#include "twice.h"
#include <unistd.h>

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  long r[4] = {0, 0, 0, 0};
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep) + 5;
  const char *name = rep ? "ack1" : "ack0";
  if (rank == 0) {
#pragma shingle overlap match(m)
    for (int i = 0; i < 4; i++) {
      MPI_Send(&a[i], 1, MPI_LONG, 1, 0, MPI_COMM_WORLD);
      FILE *f;
      while (!(f = fopen(name, "r")))
        usleep(1000);
      fclose(f);
    }
  } else {
#pragma shingle overlap match(m)
    for (int i = 0; i < 4; i++) {
      MPI_Recv(&b[i], 1, MPI_LONG, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      fclose(fopen(name, "w"));
    }
  }
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
  CHECKSUM(r, 4);
}
