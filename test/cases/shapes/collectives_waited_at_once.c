// Non-blocking collectives whose wait follows at once, and a barrier ahead of a timed loop.
// expect: overlap
// ranks: 2 3
#include "twice.h"

enum { N = 600 };
static long mine[N], all[N * 3], sum[N], seen[N];
#define WORLD MPI_COMM_WORLD

static void producer(int rep) {
  WATCH(&mine[N - 1]);
#pragma shingle overlap
  for (int i = 0; i < N; i++)
    mine[i] = payload(rank, i, rep);
  MPI_Request request;
  MPI_Iallreduce(mine, sum, N, MPI_LONG, MPI_SUM, WORLD, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  CHECKSUM(sum, N);
}

static void consumer_of_two(void) {
  MPI_Request requests[2];
  MPI_Status statuses[2];
  WATCH_NOTHING();
#pragma shingle overlap
  MPI_Ibcast(mine, N, MPI_LONG, ranks - 1, WORLD, &requests[0]);
  MPI_Iallreduce(MPI_IN_PLACE, sum, N, MPI_LONG, MPI_MAX, WORLD, &requests[1]);
  MPI_Waitall(2, requests, statuses);
  for (int i = 0; i < N; i++)
    seen[i] = mine[i] ^ sum[i];
  CHECKSUM(seen, N);
}

static void gather(void) {
  MPI_Request request;
  MPI_Iallgather(mine, N, MPI_LONG, all, N, MPI_LONG, WORLD, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void chain(int rep) {
  WATCH(&mine[N - 1]);
#pragma shingle overlap
  for (int i = 0; i < N; i++)
    mine[i] = payload(rank, i, rep + 2);
#pragma shingle overlap
  gather();
  for (int i = 0; i < N; i++)
    seen[i] = all[i] - all[N + i];
  CHECKSUM(seen, N);
  // Another caller gets the original, which matches that of the other ranks.
  MPI_Request request;
  if (rank == 0) {
    gather();
  } else {
    MPI_Iallgather(mine, N, MPI_LONG, all, N, MPI_LONG, WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  }
}

// On the last rank, `length` lies in the message. That rank falls back, and is still in the
// broadcast when the root comes to the barrier.
static void timed(long *cells, const long *length, int rep) {
  for (int i = 0; i < N; i++)
    cells[i] = rank == 0 ? payload(rank, i, rep) : 0;
  cells[0] = N;
  WATCH_NOTHING();
#pragma shingle overlap
  MPI_Bcast(cells, N, MPI_LONG, 0, WORLD);
  MPI_Barrier(WORLD);
  double began = MPI_Wtime();
  for (long i = 0; i < *length; i++)
    seen[i] = cells[i] + 1;
  seen[0] += MPI_Wtime() >= began;
  CHECKSUM(seen, N);
}

static void test(int rep) {
  static const long length = N;
  producer(rep);
  consumer_of_two();
  chain(rep);
  timed(mine, rep == 1 && rank == ranks - 1 ? mine : &length, rep);
}
