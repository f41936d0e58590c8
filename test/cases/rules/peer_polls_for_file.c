// One rank waits for the file that the other's loop writes, before it comes to the site.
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
  while (rank == 1 && fgetc(f) == EOF) {
    clearerr(f);
    usleep(1000);
  }
#pragma shingle overlap
  for (int i = 0; i < n; i++) {
    a[i] = payload(rank, i, rep);
    if (rank == 0)
      fputc('x', f);
  }
  fflush(f);
  MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  fclose(f);
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
}
