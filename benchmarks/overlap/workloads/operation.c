// A synthetic loop that feeds one MPI operation, chosen by a macro such as
// OP_ALLTOALL. Each row costs `effort` dependent multiply-adds, and its
// filling.
#include "example.h"
#include "pipeline.h"
#include "workload.h"

#include <string.h>

enum { ROW = 512, RANKS = 2 };

// BLOCKS counts the messages that a rank computes. With ONE_SOURCE only rank 0
// computes and sends, and with ONE_TARGET only rank 0 receives.
#define SCATTERS (OP_SCATTER || OP_SCATTERV)
#define SCATTERS_SUMS (OP_REDUCE_SCATTER || OP_REDUCE_SCATTER_BLOCK)
#if OP_ALLTOALL || OP_ALLTOALLV || SCATTERS || SCATTERS_SUMS
enum { BLOCKS = RANKS };
#else
enum { BLOCKS = 1 };
#endif
#define ONE_SOURCE (OP_BCAST || SCATTERS || OP_SEND)
#define ONE_TARGET (OP_GATHER || OP_GATHERV || OP_REDUCE)
#define SUMS (OP_REDUCE || OP_ALLREDUCE || SCATTERS_SUMS)

struct job {
  int rank, rows, effort, counts[RANKS], firsts[RANKS];
  double *send, *recv;
};

static void fill_row(const struct job *job, int i) {
  double x = i + job->rank, *send = job->send;
  int rows = job->rows;
  for (int k = 1; k < job->effort; k++)
    x = x * 0.9999 + 1;
  for (int p = 0; p < BLOCKS; p++)
    for (int j = 0; j < ROW; j++)
      send[(p * rows + i) * ROW + j] = x + (p * ROW + j);
}

static void step(struct job *job) {
  int n = job->rows * ROW;
  double *send = job->send;
  MPI_Comm world = MPI_COMM_WORLD;
#if OP_SEND
  if (job->rank == 0) {
#pragma shingle overlap name(send) match(result)
    for (int i = 0; i < job->rows; i++)
      fill_row(job, i);
    MPI_Send(send, n, MPI_DOUBLE, 1, 0, world);
  } else {
#pragma shingle overlap name(receive) match(result)
    MPI_Recv(send, n, MPI_DOUBLE, 0, 0, world, MPI_STATUS_IGNORE);
  }
#else
  double *recv = job->recv;
#if ONE_SOURCE
  int rows = job->rank == 0 ? job->rows : 0;
#else
  int rows = job->rows;
#endif
#pragma shingle overlap name(operation)
  for (int i = 0; i < rows; i++)
    fill_row(job, i);
#if OP_ALLTOALL
  MPI_Alltoall(send, n, MPI_DOUBLE, recv, n, MPI_DOUBLE, world);
#elif OP_ALLTOALLV
  MPI_Alltoallv(send, job->counts, job->firsts, MPI_DOUBLE, recv, job->counts,
                job->firsts, MPI_DOUBLE, world);
#elif OP_ALLGATHER
  MPI_Allgather(send, n, MPI_DOUBLE, recv, n, MPI_DOUBLE, world);
#elif OP_ALLGATHERV
  MPI_Allgatherv(send, n, MPI_DOUBLE, recv, job->counts, job->firsts,
                 MPI_DOUBLE, world);
#elif OP_GATHER
  MPI_Gather(send, n, MPI_DOUBLE, recv, n, MPI_DOUBLE, 0, world);
#elif OP_GATHERV
  MPI_Gatherv(send, n, MPI_DOUBLE, recv, job->counts, job->firsts, MPI_DOUBLE,
              0, world);
#elif OP_SCATTER
  MPI_Scatter(send, n, MPI_DOUBLE, recv, n, MPI_DOUBLE, 0, world);
#elif OP_SCATTERV
  MPI_Scatterv(send, job->counts, job->firsts, MPI_DOUBLE, recv, n, MPI_DOUBLE,
               0, world);
#elif OP_BCAST
  MPI_Bcast(send, n, MPI_DOUBLE, 0, world);
#elif OP_REDUCE
  MPI_Reduce(send, recv, n, MPI_DOUBLE, MPI_SUM, 0, world);
#elif OP_ALLREDUCE
  MPI_Allreduce(send, recv, n, MPI_DOUBLE, MPI_SUM, world);
#elif OP_REDUCE_SCATTER
  MPI_Reduce_scatter(send, recv, job->counts, MPI_DOUBLE, MPI_SUM, world);
#elif OP_REDUCE_SCATTER_BLOCK
  MPI_Reduce_scatter_block(send, recv, n, MPI_DOUBLE, MPI_SUM, world);
#endif
#endif
}

static double *block_for(const struct job *job, int rank) {
  return job->send + (BLOCKS > 1 ? job->firsts[rank] : 0);
}

static double *block_from(const struct job *job, int rank) {
#if OP_BCAST || OP_SEND
  return job->send;
#elif SCATTERS || SUMS
  return job->recv;
#else
  return job->recv + job->firsts[rank];
#endif
}

static int receives(const struct job *job) {
#if ONE_TARGET
  return job->rank == 0;
#else
  return 1;
#endif
}

static void produce(void *state, int begin, int end) {
  const struct job *job = state;
  for (int i = begin; i < end; i++)
    fill_row(job, i);
#if !(SUMS || OP_BCAST || OP_SEND)
  if (receives(job))
    memcpy(block_from(job, job->rank) + begin * ROW,
           block_for(job, job->rank) + begin * ROW,
           sizeof(double) * ROW * (end - begin));
#endif
}

#if SUMS
static void add_own(void *state, int begin, int end) {
  const struct job *job = state;
  const double *own = block_for(job, job->rank);
  for (int i = begin * ROW; i < end * ROW; i++)
    job->recv[i] += own[i];
}
#endif

void workload_by_hand(void *state, size_t tile) {
  const struct job *job = state;
  struct pipeline line = {.out = block_for(job, 1 - job->rank),
                          .in = block_from(job, 1 - job->rank),
                          .rows = job->rows,
                          .row_bytes = ROW * sizeof(double),
                          .produce = produce};
#if SUMS
  line.consume = receives(job) ? add_own : NULL;
#endif
#if ONE_SOURCE
  if (job->rank == 0)
    line.in = NULL;
  else
    line.out = NULL, line.produce = NULL;
#elif ONE_TARGET
  if (job->rank == 0)
    line.out = NULL;
  else
    line.in = NULL;
#endif
  run_pipeline(line, state, tile);
}

static struct job create(int bytes, int effort) {
  int n = bytes / (int)sizeof(double);
  return (struct job){.rank = world_rank(),
                      .rows = n / ROW,
                      .effort = effort,
                      .counts = {n, n},
                      .firsts = {0, n},
                      .send = allocate(BLOCKS, bytes),
                      .recv = allocate(RANKS, bytes)};
}

static uint64_t digest(const struct job *job) {
  size_t bytes = sizeof(double) * job->counts[0];
  // MPI may use as scratch a receive buffer that means nothing on this rank.
  return 3 * checksum(job->send, BLOCKS * bytes) +
         checksum(job->recv, receives(job) ? RANKS * bytes : 0);
}

static void destroy(struct job *job) {
  free(job->send);
  free(job->recv);
}

WORKLOAD(struct job, create(size, effort))
