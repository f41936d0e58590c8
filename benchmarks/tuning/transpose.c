/* Times variants of one compute-then-MPI_Alltoall step, turn and turn about, so
 * that noise falls on all of them alike.
 *
 *   transpose DOUBLES_PER_PEER WORK UNTIMED_CALLS TIMED_CALLS VARIANT...
 *
 * The variants "first" and "second" are sites that a tuning file can set apart.
 * Any other is the unmarked code. For each, it prints the mean seconds of a
 * call. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Out of line, so that all variants run the very same instructions. */
__attribute__((noinline)) static double element(int i, int peer, int work) {
  double x = i + peer;
  for (int k = 0; k < work; k++)
    x = x * 0.999 + 0.5;
  return x;
}

static void first(double *send, double *recv, int n, int ranks, int work) {
#pragma shingle overlap name(first)
  for (int i = 0; i < n; i++)
    for (int p = 0; p < ranks; p++)
      send[p * n + i] = element(i, p, work);
  MPI_Alltoall(send, n, MPI_DOUBLE, recv, n, MPI_DOUBLE, MPI_COMM_WORLD);
}

static void second(double *send, double *recv, int n, int ranks, int work) {
#pragma shingle overlap name(second)
  for (int i = 0; i < n; i++)
    for (int p = 0; p < ranks; p++)
      send[p * n + i] = element(i, p, work);
  MPI_Alltoall(send, n, MPI_DOUBLE, recv, n, MPI_DOUBLE, MPI_COMM_WORLD);
}

static void unmarked(double *send, double *recv, int n, int ranks, int work) {
  for (int i = 0; i < n; i++)
    for (int p = 0; p < ranks; p++)
      send[p * n + i] = element(i, p, work);
  MPI_Alltoall(send, n, MPI_DOUBLE, recv, n, MPI_DOUBLE, MPI_COMM_WORLD);
}

int main(int argc, char **argv) {
  if (argc < 6) {
    fprintf(stderr, "usage: %s DOUBLES WORK UNTIMED TIMED VARIANT...\n", *argv);
    return 2;
  }
  int n = atoi(argv[1]), work = atoi(argv[2]);
  int untimed = atoi(argv[3]), timed = atoi(argv[4]);
  char **names = argv + 5;
  int variants = argc - 5, rank, ranks;
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  double *send = calloc((size_t)n * ranks, sizeof *send);
  double *recv = calloc((size_t)n * ranks, sizeof *recv);
  double *seconds = calloc(variants, sizeof *seconds);

  for (int call = -untimed; call < timed; call++)
    for (int turn = 0; turn < variants; turn++) {
      /* Rotating, forwards and backwards, so that each follows each. */
      int round = call + untimed;
      int v = (round / 2 + (round % 2 ? variants - turn : turn)) % variants;
      void (*step)(double *, double *, int, int, int) =
          !strcmp(names[v], "first")    ? first
          : !strcmp(names[v], "second") ? second
                                        : unmarked;
      MPI_Barrier(MPI_COMM_WORLD);
      double start = MPI_Wtime();
      step(send, recv, n, ranks, work);
      if (call >= 0)
        seconds[v] += MPI_Wtime() - start;
      if (recv[n - 1] != element(n - 1, rank, work))
        MPI_Abort(MPI_COMM_WORLD, 1);
    }

  MPI_Allreduce(MPI_IN_PLACE, seconds, variants, MPI_DOUBLE, MPI_MAX,
                MPI_COMM_WORLD);
  for (int v = 0; rank == 0 && v < variants; v++)
    printf("%s %.6e\n", names[v], seconds[v] / timed);
  free(send);
  free(recv);
  free(seconds);
  /* MPICH 4.0 over TCP may hang if a rank finalises while another is still in a
   * call. */
  usleep(20000);
  MPI_Finalize();
}
