// The runtime plans many iterations from one evaluation. Here the ghosts lie at one end of each
// row only, so that goes wrong if it mistakes the way in which a loop or a subscript runs. The
// sparse product has scattered rows with a ghost, in a pattern that breaks, and some empty rows.
// expect: interior
// ranks: 2
#include "case.h"

enum { HEIGHT = 40, SPAN = 30, PAD = 3, CELLS = HEIGHT * SPAN };
long grid[HEIGHT][PAD + SPAN], out[HEIGHT][SPAN], outbox[HEIGHT][PAD], inbox[HEIGHT][PAD];
long x[CELLS + HEIGHT], y[CELLS], parcel[HEIGHT];
int peer, start[CELLS + 1], column[3 * CELLS], lent[HEIGHT];

static void refresh(void) {
  for (int j = 0; j < HEIGHT; j++)
    for (int i = 0; i < PAD; i++)
      outbox[j][i] = grid[j][SPAN + i];
  MPI_Sendrecv(outbox, HEIGHT * PAD, MPI_LONG, peer, 0, inbox, HEIGHT * PAD, MPI_LONG, peer, 0,
               MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  for (int j = 0; j < HEIGHT; j++)
    for (int i = 0; i < PAD; i++)
      grid[j][i] = inbox[j][i];
}

static void downwards(void) {
#pragma shingle overlap
  refresh();
  for (int j = 0; j < HEIGHT; j++)
    for (int i = SPAN - 1; i >= 0; i--)
      out[j][i] = grid[j][i] + 2 * grid[j][i + PAD];
}

static void mirrored(void) {
#pragma shingle overlap
  refresh();
  for (int j = 0; j < HEIGHT; j++)
    for (int i = 0; i < SPAN; i++)
      out[j][i] = grid[j][SPAN - 1 - i] + 2 * grid[j][i + PAD];
}

static void product(void) {
#pragma shingle overlap
  for (int k = 0; k < HEIGHT; k++)
    parcel[k] = x[lent[k]];
  MPI_Sendrecv(parcel, HEIGHT, MPI_LONG, peer, 1, x + CELLS, HEIGHT, MPI_LONG, peer, 1,
               MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  for (int row = 0; row < CELLS; row++) {
    long sum = 1;
    for (int k = start[row]; k < start[row + 1]; k++)
      sum += (k % 3 + 1) * x[column[k]];
    y[row] = sum;
  }
}

static void fill(int rank, int rep) {
  for (int j = 0; j < HEIGHT; j++)
    for (int i = 0; i < PAD + SPAN; i++)
      grid[j][i] = payload(rank, j * (PAD + SPAN) + i, rep);
  for (int i = 0; i < CELLS; i++)
    x[i] = payload(rank, i, rep);
}

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  peer = 1 - rank;
  for (int row = 0, k = 0; row < CELLS; start[++row] = k) {
    lent[row / SPAN] = row;
    for (int term = 0; term < (row % 101 == 50 ? 0 : 2 + row % 2); term++)
      column[k++] = term == 1 && (row % 15 == 0 || row % 173 == 7) ? CELLS + row / SPAN
                                                                    : (row + term) % CELLS;
  }
  for (int rep = 0; rep < 6; rep += 2) {
    fill(rank, rep);
    WATCH_RESULT(out[0], CELLS);
    downwards();
    CHECKSUM(out[0], CELLS);
    fill(rank, rep + 1);
    WATCH_RESULT(out[0], CELLS);
    mirrored();
    CHECKSUM(out[0], CELLS);
    WATCH_RESULT(y, CELLS);
    product();
    CHECKSUM(y, CELLS);
  }
  MPI_Finalize();
  return 0;
}
