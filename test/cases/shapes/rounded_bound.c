// A bound that is rounded from doubles.
// expect: overlap
// ranks: 2
// flags: -lm
#include "case.h"
#include <math.h>

static int rank, ranks;

static void test(int rep) {
  int n = 1000;
  long *a = calloc(n, sizeof *a), *b = calloc(n * ranks, sizeof *b);
  double len = 10, dx = 0.01;
  WATCH(&a[n - 1]);
#pragma shingle overlap
  for (int i = 0; i < (int)round(len / dx); i++) a[i] = payload(rank, i, rep);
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
