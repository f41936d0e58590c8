// The file uses C11's <stdatomic.h>, away from the site. GCC and Clang each compile it.
// expect: rewritten
// ranks: 2
#include "case.h"

#include <stdatomic.h>

static atomic_int steps;

int main(int argc, char **argv) {
  int rank, ranks;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);

  int n = 1000;
  long *mine = calloc(n, sizeof *mine), *all = calloc(ranks * n, sizeof *all);
  atomic_fetch_add(&steps, 1);
#pragma shingle overlap
  for (int i = 0; i < n; i++)
    mine[i] = payload(rank, i, 0);
  MPI_Allgather(mine, n, MPI_LONG, all, n, MPI_LONG, MPI_COMM_WORLD);
  n = atomic_load(&steps) * n;
  CHECKSUM(all, ranks * n);
  MPI_Finalize();
  return 0;
}
