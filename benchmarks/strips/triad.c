// A loop that is all vector arithmetic, so that any cost of cutting it shows.
#include <mpi.h>

void TRIAD(double *out, const double *a, const double *b, int n) {
#pragma shingle overlap name(triad)
  for (int i = 0; i < n; i++)
    out[i] = a[i] + 3 * b[i];
  MPI_Bcast(out, n, MPI_DOUBLE, 0, MPI_COMM_WORLD);
}
