// Intercepts the workloads' blocking calls through MPI's profiling interface.
#include "calls.h"

#include <mpi.h>

enum call_mode call_mode;
double fenced_seconds;

static double fence(void) {
  PMPI_Barrier(MPI_COMM_WORLD);
  return MPI_Wtime();
}

// `start` is the non-blocking form, and leaves one or two `requests`.
#define INTERCEPT(call, start)                                                 \
  if (call_mode == AS_WRITTEN)                                                 \
    return call;                                                               \
  if (call_mode == NONBLOCKING) {                                              \
    MPI_Request requests[] = {MPI_REQUEST_NULL, MPI_REQUEST_NULL};             \
    MPI_Status statuses[2];                                                    \
    start;                                                                     \
    return PMPI_Waitall(2, requests, statuses);                                \
  }                                                                            \
  double began = fence();                                                      \
  int result = call;                                                           \
  fenced_seconds += fence() - began;                                           \
  return result

#define FORWARD(blocking, nonblocking, ...)                                    \
  INTERCEPT(PMPI_##blocking(__VA_ARGS__),                                      \
            PMPI_##nonblocking(__VA_ARGS__, requests))

#define SENT const void *send, int count, MPI_Datatype type
#define RECEIVED void *recv, int room, MPI_Datatype kind
#define BOTH send, count, type, recv, room, kind
#define REDUCED                                                                \
  const void *send, void *recv, int count, MPI_Datatype type, MPI_Op op

int MPI_Alltoall(SENT, RECEIVED, MPI_Comm comm) {
  FORWARD(Alltoall, Ialltoall, BOTH, comm);
}

int MPI_Alltoallv(const void *send, const int *counts, const int *from,
                  MPI_Datatype type, void *recv, const int *rooms,
                  const int *to, MPI_Datatype kind, MPI_Comm comm) {
  FORWARD(Alltoallv, Ialltoallv, send, counts, from, type, recv, rooms, to,
          kind, comm);
}

int MPI_Allgather(SENT, RECEIVED, MPI_Comm comm) {
  FORWARD(Allgather, Iallgather, BOTH, comm);
}

int MPI_Allgatherv(SENT, void *recv, const int *rooms, const int *to,
                   MPI_Datatype kind, MPI_Comm comm) {
  FORWARD(Allgatherv, Iallgatherv, send, count, type, recv, rooms, to, kind,
          comm);
}

int MPI_Gather(SENT, RECEIVED, int root, MPI_Comm comm) {
  FORWARD(Gather, Igather, BOTH, root, comm);
}

int MPI_Gatherv(SENT, void *recv, const int *rooms, const int *to,
                MPI_Datatype kind, int root, MPI_Comm comm) {
  FORWARD(Gatherv, Igatherv, send, count, type, recv, rooms, to, kind, root,
          comm);
}

int MPI_Scatterv(const void *send, const int *counts, const int *from,
                 MPI_Datatype type, RECEIVED, int root, MPI_Comm comm) {
  FORWARD(Scatterv, Iscatterv, send, counts, from, type, recv, room, kind, root,
          comm);
}

int MPI_Scatter(SENT, RECEIVED, int root, MPI_Comm comm) {
  FORWARD(Scatter, Iscatter, BOTH, root, comm);
}

int MPI_Bcast(RECEIVED, int root, MPI_Comm comm) {
  FORWARD(Bcast, Ibcast, recv, room, kind, root, comm);
}

int MPI_Reduce(REDUCED, int root, MPI_Comm comm) {
  FORWARD(Reduce, Ireduce, send, recv, count, type, op, root, comm);
}

int MPI_Allreduce(REDUCED, MPI_Comm comm) {
  FORWARD(Allreduce, Iallreduce, send, recv, count, type, op, comm);
}

int MPI_Reduce_scatter(const void *send, void *recv, const int *counts,
                       MPI_Datatype type, MPI_Op op, MPI_Comm comm) {
  FORWARD(Reduce_scatter, Ireduce_scatter, send, recv, counts, type, op, comm);
}

int MPI_Reduce_scatter_block(REDUCED, MPI_Comm comm) {
  FORWARD(Reduce_scatter_block, Ireduce_scatter_block, send, recv, count, type,
          op, comm);
}

int MPI_Send(SENT, int to, int tag, MPI_Comm comm) {
  FORWARD(Send, Isend, send, count, type, to, tag, comm);
}

// Here and below, the workloads ignore the status.
int MPI_Recv(RECEIVED, int from, int tag, MPI_Comm comm, MPI_Status *status) {
  INTERCEPT(PMPI_Recv(recv, room, kind, from, tag, comm, status),
            PMPI_Irecv(recv, room, kind, from, tag, comm, requests));
}

int MPI_Sendrecv(SENT, int to, int tag, RECEIVED, int from, int wanted,
                 MPI_Comm comm, MPI_Status *status) {
  INTERCEPT(PMPI_Sendrecv(send, count, type, to, tag, recv, room, kind, from,
                          wanted, comm, status),
            (PMPI_Irecv(recv, room, kind, from, wanted, comm, &requests[0]),
             PMPI_Isend(send, count, type, to, tag, comm, &requests[1])));
}
