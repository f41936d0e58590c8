// The kernel has no rows in the first step, so the first plan finds no work. Later ones must.
// expect: interior
// ranks: 2
#include "case.h"

enum { ROWS = 4000, GHOSTS = 500 };
static long x[ROWS + GHOSTS], y[ROWS], outbox[GHOSTS];
static int column[ROWS];

static void exchange(int peer) {
  for (int k = 0; k < GHOSTS; k++)
    outbox[k] = x[k * 7 % ROWS];
  MPI_Sendrecv(outbox, GHOSTS, MPI_LONG, peer, 0, x + ROWS, GHOSTS, MPI_LONG, peer, 0,
               MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void sweep(const int *active_rows) {
  for (int row = 0; row < *active_rows; row++)
    y[row] = x[row] + 3 * x[column[row]];
}

static void step(int peer, const int *active_rows) {
#pragma shingle overlap
  exchange(peer);
  sweep(active_rows);
}

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int row = 0; row < ROWS; row++)
    column[row] = row % 8 ? (row + 13) % ROWS : ROWS + row / 8;
  for (int rep = 0; rep < 4; rep++) {
    int active_rows = rep == 0 ? 0 : ROWS;
    for (int row = 0; row < ROWS; row++)
      x[row] = payload(rank, row, rep);
    WATCH_RESULT(y, ROWS);
    step(1 - rank, &active_rows);
    CHECKSUM(y, ROWS);
  }
  MPI_Finalize();
  return 0;
}
