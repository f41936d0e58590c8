// A marked function runs once in main and once more in an atexit handler, which then ends MPI.
// expect: rewritten
// ranks: 2
#include "case.h"

static int rank, ranks;

static void dump(int rep) {
  int n = 1000;
  long *mine = calloc(n, sizeof *mine), *all = calloc(ranks * n, sizeof *all);
#pragma shingle overlap
  for (int i = 0; i < n; i++)
    mine[i] = payload(rank, i, rep);
  MPI_Allgather(mine, n, MPI_LONG, all, n, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(all, ranks * n);
  free(mine);
  free(all);
}

static void last_words(void) {
  dump(1);
  MPI_Finalize();
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  atexit(last_words);
  dump(0);
  return 0;
}
