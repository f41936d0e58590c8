// The program holds 2030 communicators, within MPICH's 2048, and 30 of them see a marked call.
// Copies of MPI_COMM_SELF stand in for the rest because they are quick to make.
// expect: rewritten
// ranks: 2
#include "case.h"

int main(int argc, char **argv) {
  int rank, ranks;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);

  enum { IDLE = 2000, USED = 30 };
  static MPI_Comm comms[USED + IDLE];
  int n = 64;
  long *mine = calloc(n, sizeof *mine), *all = calloc(ranks * n, sizeof *all);
  for (int c = 0; c < USED + IDLE; c++)
    MPI_Comm_dup(c < USED ? MPI_COMM_WORLD : MPI_COMM_SELF, &comms[c]);
  for (int c = 0; c < USED; c++) {
#pragma shingle overlap
    for (int i = 0; i < n; i++)
      mine[i] = payload(rank, i, c);
    MPI_Allgather(mine, n, MPI_LONG, all, n, MPI_LONG, comms[c]);
  }
  CHECKSUM(all, ranks * n);
  for (int c = 0; c < USED + IDLE; c++)
    MPI_Comm_free(&comms[c]);
  MPI_Finalize();
  return 0;
}
