// A loop that feeds one collective, on SimGrid's SMPI. A macro such as
// OP_ALLTOALL chooses the call, and the loop's time is simulated.
//
//   collective BYTES WARM_UP RATIO...
//
// BYTES is the size of a block, or of the whole of a broadcast or reduction.
// For each ratio of compute to transfer it prints "RATIO TRANSFER MARKED", the
// seconds of the call alone and of the marked loop with its call. The marked
// loop first runs WARM_UP times, in which `auto` learns.
#include <mpi.h>

#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 256 };

#if OP_ALLTOALL || OP_ALLTOALLV || OP_SCATTER || OP_SCATTERV ||                \
    OP_REDUCE_SCATTER || OP_REDUCE_SCATTER_BLOCK
enum { SENDS_BLOCKS = 1 };
#else
enum { SENDS_BLOCKS = 0 };
#endif
#if OP_ALLTOALL || OP_ALLTOALLV || OP_GATHER || OP_GATHERV || OP_ALLGATHER ||  \
    OP_ALLGATHERV
enum { RECEIVES_BLOCKS = 1 };
#else
enum { RECEIVES_BLOCKS = 0 };
#endif
#if OP_BCAST || OP_SCATTER || OP_SCATTERV
enum { ONE_SOURCE = 1 };
#else
enum { ONE_SOURCE = 0 };
#endif

struct job {
  int rank, ranks, count, *counts, *firsts;
  double *send, *recv;
};

static void communicate(double *send, double *recv, int n, const int *counts,
                        const int *firsts) {
  MPI_Datatype type = MPI_DOUBLE;
  MPI_Comm world = MPI_COMM_WORLD;
#if OP_ALLTOALL
  MPI_Alltoall(send, n, type, recv, n, type, world);
#elif OP_ALLTOALLV
  MPI_Alltoallv(send, counts, firsts, type, recv, counts, firsts, type, world);
#elif OP_ALLGATHER
  MPI_Allgather(send, n, type, recv, n, type, world);
#elif OP_ALLGATHERV
  MPI_Allgatherv(send, n, type, recv, counts, firsts, type, world);
#elif OP_GATHER
  MPI_Gather(send, n, type, recv, n, type, 0, world);
#elif OP_GATHERV
  MPI_Gatherv(send, n, type, recv, counts, firsts, type, 0, world);
#elif OP_SCATTER
  MPI_Scatter(send, n, type, recv, n, type, 0, world);
#elif OP_SCATTERV
  MPI_Scatterv(send, counts, firsts, type, recv, n, type, 0, world);
#elif OP_BCAST
  MPI_Bcast(send, n, type, 0, world);
#elif OP_REDUCE
  MPI_Reduce(send, recv, n, type, MPI_SUM, 0, world);
#elif OP_ALLREDUCE
  MPI_Allreduce(send, recv, n, type, MPI_SUM, world);
#elif OP_REDUCE_SCATTER
  MPI_Reduce_scatter(send, recv, counts, type, MPI_SUM, world);
#elif OP_REDUCE_SCATTER_BLOCK
  MPI_Reduce_scatter_block(send, recv, n, type, MPI_SUM, world);
#endif
}

// Iteration i stands for the work on row i of every block.
static void marked(struct job job, double seconds) {
  long n = job.count, width = n / ROWS, blocks = SENDS_BLOCKS ? job.ranks : 1;
  int rows = ONE_SOURCE && job.rank != 0 ? 0 : ROWS;
#pragma shingle overlap writes(job.send[i * width : 1])
  for (int i = 0; i < rows; i++) {
    smpi_execute(seconds / ROWS);
    for (long p = 0; p < blocks; p++) {
      job.send[p * n + i * width] = i;
      job.send[p * n + i * width + width - 1] = i;
    }
  }
  communicate(job.send, job.recv, job.count, job.counts, job.firsts);
}

static double began;

static void start_clock(void) {
  MPI_Barrier(MPI_COMM_WORLD);
  began = MPI_Wtime();
}

static double longest_time(void) {
  double seconds = MPI_Wtime() - began;
  MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return seconds;
}

// Simulated ranks live in one process. They all use rank 0's memory, whose
// content therefore means nothing.
static double *allocate(int rank, size_t bytes) {
  double *memory = rank == 0 ? calloc(1, bytes) : NULL;
  MPI_Bcast(&memory, sizeof memory, MPI_BYTE, 0, MPI_COMM_WORLD);
  return memory;
}

static struct job create(size_t bytes) {
  struct job job = {.count = (int)(bytes / sizeof(double))};
  MPI_Comm_rank(MPI_COMM_WORLD, &job.rank);
  MPI_Comm_size(MPI_COMM_WORLD, &job.ranks);
  job.counts = malloc(job.ranks * sizeof(int));
  job.firsts = malloc(job.ranks * sizeof(int));
  for (int p = 0; p < job.ranks; p++) {
    job.counts[p] = job.count;
    job.firsts[p] = p * job.count;
  }
  job.send = allocate(job.rank, bytes * (SENDS_BLOCKS ? job.ranks : 1));
  job.recv = allocate(job.rank, bytes * (RECEIVES_BLOCKS ? job.ranks : 1));
  return job;
}

static void destroy(struct job job) {
  MPI_Barrier(MPI_COMM_WORLD);
  if (job.rank == 0) {
    free(job.send);
    free(job.recv);
  }
  free(job.counts);
  free(job.firsts);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  // The runtime makes its private communicators in the first calls.
  struct job job = create(ROWS * sizeof(double));
  for (int call = 0; call < 3; call++)
    marked(job, 0);
  destroy(job);

  job = create(atol(argv[1]));
  start_clock();
  communicate(job.send, job.recv, job.count, job.counts, job.firsts);
  double transfer = longest_time();
  for (int a = 3; a < argc; a++) {
    double compute = atof(argv[a]) * transfer;
    for (int call = atoi(argv[2]); call > 0; call--)
      marked(job, compute);
    start_clock();
    marked(job, compute);
    double seconds = longest_time();
    if (job.rank == 0)
      printf("%s %.9f %.9f\n", argv[a], transfer, seconds);
  }
  destroy(job);
  MPI_Finalize();
}
