// The ghost cell comes by MPI_Put, and the exchange only says so. Another file makes the window.
// expect: rewritten
// ranks: 2
// project: exchange_window_setup.c
#include "ring.h"

MPI_Win open_window(double *cells, int count);

static void notify(void) {
  for (int side = -1; side <= 1; side += 2)
    MPI_Sendrecv(NULL, 0, MPI_INT, (rank + ranks + side) % ranks, 0, NULL, 0, MPI_INT,
                 (rank + ranks - side) % ranks, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void read_ghost(void) {
#pragma shingle overlap
  notify();
  for (int i = 1; i <= CELLS; i++)
    v[i] = rank == 0 ? u[own[i] - 1] : 0;
}

static void test(int rep) {
  fill(rep);
  MPI_Win window = open_window(u, CELLS + 2);
  if (rank == 1) {
    for (double until = MPI_Wtime() + 0.2; MPI_Wtime() < until;) {
    }
    MPI_Put(u + CELLS, 1, MPI_DOUBLE, 0, 0, 1, MPI_DOUBLE, window);
    MPI_Win_flush(0, window);
  }
  read_ghost();
  MPI_Win_unlock_all(window);
  MPI_Win_free(&window);
  CHECKSUM(v, CELLS);
}
