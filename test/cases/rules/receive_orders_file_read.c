// A message says that a file is complete, and the loop after it reads the file.
// expect: rewritten
// ranks: 2
#include "twice.h"

#include <unistd.h>

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  FILE *file = fopen(rep ? "one.bin" : "zero.bin", "a+b");
  if (rank == 0) {
    usleep(200000);
    for (int i = 0; i < n; i++)
      a[i] = payload(rank, i, rep);
    fwrite(a, sizeof *a, n, file);
    fflush(file);
    MPI_Send(a, n, MPI_LONG, 1, 0, MPI_COMM_WORLD);
  } else {
#pragma shingle overlap
    MPI_Recv(a, n, MPI_LONG, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    for (int i = 0; i < n; i++)
      if (fread(&b[i], sizeof *b, 1, file) != 1)
        b[i] = -1;
  }
  fclose(file);
  CHECKSUM(b, n);
}
