// The conversion %n stores through its pointer, here into the message.
// expect: rewritten
// ranks: 2
#include "case.h"

int main(int argc, char **argv) {
  int rank, ranks;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);

  int n = 2000;
  int *widths = calloc(n, sizeof *widths), *all = calloc(ranks * n, sizeof *all);
#pragma shingle overlap
  for (int i = 0; i < n; i++) {
    char text[32];
    snprintf(text, sizeof text, "%d%n", i * (rank + 1), &widths[i]);
  }
  MPI_Allgather(widths, n, MPI_INT, all, n, MPI_INT, MPI_COMM_WORLD);
  CHECKSUM(all, ranks * n);
  MPI_Finalize();
  return 0;
}
