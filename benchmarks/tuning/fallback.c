/* Times a site whose messages are too small to stream against the unmarked
 * code, in alternating batches, and prints the median nanoseconds of a call. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { COUNT = 4, BATCH = 1000, BATCHES = 301, VARIANTS = 3 };

static void marked(double *send, double *recv, int n, int ranks) {
#pragma shingle overlap
  for (int i = 0; i < n * ranks; i++)
    send[i] = i;
  MPI_Alltoall(send, n, MPI_DOUBLE, recv, n, MPI_DOUBLE, MPI_COMM_WORLD);
}

static void unmarked(double *send, double *recv, int n, int ranks) {
  for (int i = 0; i < n * ranks; i++)
    send[i] = i;
  MPI_Alltoall(send, n, MPI_DOUBLE, recv, n, MPI_DOUBLE, MPI_COMM_WORLD);
}

static int ascending(const void *a, const void *b) {
  double x = *(const double *)a, y = *(const double *)b;
  return (x > y) - (x < y);
}

int main(void) {
  void (*volatile steps[VARIANTS])(double *, double *, int,
                                   int) = {marked, unmarked, unmarked};
  const char *names[VARIANTS] = {"marked", "blocking", "control"};
  static double nanoseconds[VARIANTS][BATCHES];
  int rank, ranks;
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  double *send = calloc((size_t)ranks * COUNT, sizeof *send);
  double *recv = calloc((size_t)ranks * COUNT, sizeof *recv);

  for (int batch = 0; batch < BATCHES; batch++)
    for (int v = 0; v < VARIANTS; v++) {
      double start = MPI_Wtime();
      for (int call = 0; call < BATCH; call++)
        steps[v](send, recv, COUNT, ranks);
      nanoseconds[v][batch] = (MPI_Wtime() - start) / BATCH * 1e9;
    }

  for (int v = 0; rank == 0 && v < VARIANTS; v++) {
    qsort(nanoseconds[v], BATCHES, sizeof(double), ascending);
    printf("%s %.1f\n", names[v], nanoseconds[v][BATCHES / 2]);
  }
  free(send);
  free(recv);
  MPI_Finalize();
}
