// Tiles are small enough for MPI to send eagerly where the whole message was
// not. Still a sender must not run far ahead of a receiver that is busy in
// other MPI calls, and fill its memory with unexpected messages.
//
// RUN: %mpicc -O1 -Wall -Werror %shingle_cflags %s %shingle_libs -o %t
// RUN: env SHINGLE_TILE=1K %mpiexec -n 2 %t
#include "Inputs/trial.h"

enum { N = 1 << 15, EXECUTIONS = 20, FINISHED = 1 };

static int sender_finishes_within(double seconds) {
  int finished = 0;
  for (double end = MPI_Wtime() + seconds; !finished && MPI_Wtime() < end;)
    MPI_Iprobe(1, FINISHED, WORLD, &finished, MPI_STATUS_IGNORE);
  return finished;
}

int main(int argc, char **argv) {
  start(&argc, &argv);
  const enum op one_way[] = {GATHER, BCAST, REDUCE, SEND};
  for (int o = 0; o < 4; o++) {
    struct trial t = nth_trial(one_way[o], N);
    snprintf(context, sizeof context, "op %d", t.op);
    for (int i = 0; i < 4; i++) // The first executions may make communicators.
      run_trial(t);
    if (rank == 0)
      EXPECT(!sender_finishes_within(0.3));
    for (int i = 0; i < EXECUTIONS; i++)
      run_trial(t);
    if (rank == 1)
      MPI_Send(NULL, 0, MPI_BYTE, 0, FINISHED, WORLD);
    else
      MPI_Recv(NULL, 0, MPI_BYTE, 1, FINISHED, WORLD, MPI_STATUS_IGNORE);
  }
  MPI_Finalize();
}
