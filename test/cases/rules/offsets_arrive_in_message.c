// A consumer walks sparse rows whose offsets hold a sentinel until the broadcast.
// expect: rewritten
// ranks: 2
#include "twice.h"

static void test(int rep) {
  enum { ROWS = 500 };
  int *start = malloc((ROWS + 1) * sizeof *start), *column = malloc(4 * ROWS * sizeof *column);
  long *cells = calloc(16 * ROWS, sizeof *cells);
  for (int i = 0; i <= ROWS; i++)
    start[i] = rank == 0 ? 4 * i : i ? INT32_MAX : 0;
  for (int k = 0; k < 4 * ROWS; k++)
    column[k] = k;
#pragma shingle overlap
  MPI_Bcast(start, ROWS + 1, MPI_INT, 0, MPI_COMM_WORLD);
  for (int i = 0; i < ROWS; i++)
    for (int k = start[i]; k < start[i + 1]; k++)
      for (int j = 0; j < 4; j++)
        cells[4 * column[k] + j] = payload(rank, i, rep);
  CHECKSUM(cells, 16 * ROWS);
}
