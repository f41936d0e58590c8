// The loop calls a visible logger in the style of printf.
// expect: overlap
// ranks: 2
#include "case.h"
#include <stdarg.h>

static int rank, ranks;

static int verbose;
static void note(const char *f, ...) { if (!verbose) return; va_list ap; va_start(ap, f); vfprintf(stderr, f, ap); va_end(ap); }
static void test(int rep) {
  int n = 1000;
  long *a = calloc(n, sizeof *a), *b = calloc(n * ranks, sizeof *b);
  WATCH(&a[n - 1]);
#pragma shingle overlap
  for (int i = 0; i < n; i++) { a[i] = payload(rank, i, rep); note("cell %d\n", i); }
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
