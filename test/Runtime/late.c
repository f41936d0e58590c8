// A late rank changes no result, and holds up no producer's loop.
//
// RUN: %mpicc -O1 -Wall -Werror %shingle_cflags %s %shingle_libs -o %t
// RUN: env SHINGLE_TILE=32K SHINGLE_DEPTH=2 %mpiexec -n 3 %t
// RUN: env SHINGLE_TILE=1K SHINGLE_CHECK=1 %mpiexec_sync -n 2 %t
#include "Inputs/trial.h"

#include <unistd.h>

enum { N = 20000 };

static void meet(void) { MPI_Barrier(WORLD); }

// Rank 0 starts only when the others have left their loops.
static void start_after_the_loops(struct trial t) {
  MPI_Comm_dup(WORLD, &t.comm);
  for (int i = 0; i < 4; i++) // The first executions may make communicators.
    run_trial(t);
  if (rank == 0)
    meet();
  else
    t.after_loop = meet;
  run_trial(t);
  MPI_Comm_free(&t.comm);
}

int main(int argc, char **argv) {
  start(&argc, &argv);
  if (rank == 1)
    sleep(1);
  run_trial(nth_trial(ALLGATHER, N));
  for (int number = 0; number < 4 * OPS; number++) {
    if (rank == number / (2 * OPS))
      usleep(number == 0 ? 1000000 : 20000);
    run_trial(nth_trial(number, N));
  }
  // A check begins with a meeting of all ranks.
  for (int op = 0; op < OPS && !getenv("SHINGLE_CHECK"); op++)
    start_after_the_loops(nth_trial(op, N));
  MPI_Finalize();
}
