// A part of exchange_window.c.
#include <mpi.h>

MPI_Win open_window(double *cells, int count) {
  MPI_Win window;
  MPI_Win_create(cells, count * sizeof *cells, sizeof *cells, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
  MPI_Win_lock_all(0, window);
  return window;
}
