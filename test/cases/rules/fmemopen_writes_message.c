// A stdio stream writes into the send buffer.
// expect: refuse unknown-write
// ranks: 2
#include "twice.h"

static void test(int rep) {
  int n = 2000;
  long *a = calloc(n * ranks, sizeof *a), *b = calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep);
  FILE *out = fmemopen(a, (n + 1) * sizeof *a, "w");
  setbuf(out, NULL);
#pragma shingle overlap
  for (int i = 0; i < n; i++) {
    long v = payload(rank, i, rep) + 5;
    fwrite(&v, sizeof v, 1, out);
  }
  MPI_Allgather(a, n, MPI_LONG, b, n, MPI_LONG, MPI_COMM_WORLD);
  fclose(out);
  CHECKSUM(b, n * ranks);
}
