// No tag passes the 32767 that MPI promises, however many tiles and streams
// there are.
//
// RUN: %mpicc -O1 -Wall -Werror %shingle_cflags %s %shingle_libs -o %t
// RUN: env SHINGLE_TILE=8 SHINGLE_DEPTH=1024 %mpiexec -n 2 %t
#include "Inputs/trial.h"

enum { N = 40000, STREAMS = 100, LARGEST_TAG = 32767 };
static long sends;

#define WATCH_SEND(name)                                                       \
  int MPI_##name(const void *from, int count, MPI_Datatype type, int peer,     \
                 int tag, MPI_Comm comm, MPI_Request *request) {               \
    EXPECT(tag <= LARGEST_TAG);                                                \
    sends++;                                                                   \
    return PMPI_##name(from, count, type, peer, tag, comm, request);           \
  }
WATCH_SEND(Isend)
WATCH_SEND(Issend)

int main(int argc, char **argv) {
  start(&argc, &argv);
  run_trial(nth_trial(SEND, N));
  run_trial(nth_trial(ALLGATHER, N));
  for (int call = 0; call < STREAMS; call++)
    run_trial(nth_trial(ALLGATHER, 2));
  EXPECT(sends > STREAMS);
  MPI_Finalize();
}
