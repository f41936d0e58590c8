// Each rank tells the others how much it has, only once it has computed that much.
// expect: overlap
// ranks: 2 3
#include "twice.h"

static void test(int rep) {
  int mine = 1000 + 10 * rank;
  int *counts = malloc(ranks * sizeof *counts), *places = malloc(ranks * sizeof *places);
  long *part = calloc(mine, sizeof *part), *all = calloc(1100 * ranks, sizeof *all);
  WATCH(&part[mine - 1]);
#pragma shingle overlap
  for (int i = 0; i < mine; i++) // the work
    part[i] = payload(rank, i, rep);
  MPI_Allgather(&mine, 1, MPI_INT, counts, 1, MPI_INT, MPI_COMM_WORLD);
  int total = 0;
  for (int p = 0; p < ranks; p++) {
    places[p] = total;
    total += counts[p];
  }
  MPI_Allgatherv(part, mine, MPI_LONG, all, counts, places, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(all, total);
  free(counts), free(places), free(part), free(all);
}
