// A consumer picks rows by a table that holds a sentinel until the broadcast.
// expect: rewritten
// ranks: 2
#include "twice.h"

static void test(int rep) {
  enum { ROWS = 500, WIDTH = 8 };
  long **row = malloc(ROWS * sizeof *row), *cells = calloc(ROWS * WIDTH, sizeof *cells);
  int *order = malloc(ROWS * sizeof *order);
  for (int i = 0; i < ROWS; i++) {
    row[i] = cells + i * WIDTH;
    order[i] = rank == 0 ? ROWS - 1 - i : INT32_MAX;
  }
#pragma shingle overlap
  MPI_Bcast(order, ROWS, MPI_INT, 0, MPI_COMM_WORLD);
  for (int i = 0; i < ROWS; i++)
    for (int j = 0; j < WIDTH; j++)
      row[order[i]][j] = payload(rank, i + j, rep);
  CHECKSUM(cells, ROWS * WIDTH);
}
