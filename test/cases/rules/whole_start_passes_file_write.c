// A whole message tells the peer that a file is complete, and its start moves above the writes.
// expect: rewritten
// ranks: 2
#include "twice.h"

#include <unistd.h>

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  FILE *file = fopen(rep ? "one.bin" : "zero.bin", "a+b");
  long token[2] = {1, 2};
  if (rank == 0) {
    for (int i = 0; i < n; i++) {
      a[i] = payload(rank, i, rep);
      fwrite(&a[i], sizeof *a, 1, file);
      if (i == 0)
        usleep(200000);
    }
    fflush(file);
#pragma shingle overlap tile(whole)
    MPI_Send(token, 2, MPI_LONG, 1, 0, MPI_COMM_WORLD);
  } else {
    MPI_Recv(token, 2, MPI_LONG, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    b[n] = fread(b, sizeof *b, n, file);
  }
  fclose(file);
  CHECKSUM(b, n * ranks);
}
