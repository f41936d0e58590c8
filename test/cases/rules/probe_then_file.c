// A probe learns that the file is written, and the file is read before the receive.
// expect: rewritten
// ranks: 2
#include "twice.h"
#include <unistd.h>

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep) + 5;
  FILE *f = fopen(rep ? "one.bin" : "zero.bin", "a+b");
  if (rank == 0) {
#pragma shingle overlap match(m)
    for (int i = 0; i < n; i++) {
      a[i] = payload(rank, i, rep);
      if (i % 100 == 0)
        usleep(5000);
      fwrite(&a[i], sizeof *a, 1, f);
    }
    fflush(f);
    MPI_Send(a, n, MPI_LONG, 1, 0, MPI_COMM_WORLD);
  } else {
    MPI_Probe(0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    b[n] = fread(b, sizeof *b, n, f);
#pragma shingle overlap match(m)
    MPI_Recv(a, n, MPI_LONG, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  fclose(f);
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
}
