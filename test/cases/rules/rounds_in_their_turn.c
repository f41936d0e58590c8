// Rounds that depend on each other in ways that only the runtime can see.
// expect: rewritten
// ranks: 2 3
#include "twice.h"

enum { N = 200, ROUNDS = 4 };
static long panel[N], other[N], sum[N];

static void add(const long *from) {
  for (int r = 0; r < 2; r++)
    for (int i = 0; i < N; i++)
      sum[i] = (3 * sum[i] + from[i]) % 9973;
}

// As in a factorisation, the next panel comes from this round's result.
static void head_reads_result(const long *source) {
#pragma shingle overlap
  for (int k = 0; k < ROUNDS; k++) {
    for (int i = 0; i < N; i++)
      panel[i] = source[i] + rank;
    MPI_Bcast(panel, N, MPI_LONG, k % ranks, MPI_COMM_WORLD);
    add(panel);
  }
}

static void second_call_forwards_first(void) {
#pragma shingle overlap
  for (int k = 0; k < ROUNDS; k++) {
    panel[k] += rank;
    MPI_Bcast(panel, N, MPI_LONG, k % ranks, MPI_COMM_WORLD);
    MPI_Allreduce(panel, other, N, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
    add(other);
  }
}

// A statement that every pass repeats reads the buffer under another name.
static void replay_reads_buffer(const long *alias) {
#pragma shingle overlap
  for (int k = 0; k < ROUNDS; k++) {
    long before = alias[0];
    panel[1] += k + rank;
    MPI_Bcast(panel, N, MPI_LONG, k % ranks, MPI_COMM_WORLD);
    add(panel);
    sum[0] += before;
  }
}

// Each receive is posted a round early, so to complete it in its round would hang.
static void request_spans_rounds(void) {
  MPI_Request in = MPI_REQUEST_NULL;
  int next = (rank + 1) % ranks, last = (rank + ranks - 1) % ranks;
  MPI_Irecv(panel, N, MPI_LONG, last, 0, MPI_COMM_WORLD, &in);
#pragma shingle overlap
  for (int k = 0; k < ROUNDS; k++) {
    MPI_Send(other, N, MPI_LONG, next, 0, MPI_COMM_WORLD);
    MPI_Wait(&in, MPI_STATUS_IGNORE);
    MPI_Irecv(panel, N, MPI_LONG, last, 0, MPI_COMM_WORLD, &in);
    add(other);
  }
  MPI_Send(sum, N, MPI_LONG, next, 0, MPI_COMM_WORLD);
  MPI_Wait(&in, MPI_STATUS_IGNORE);
}

static void test(int rep) {
  for (int i = 0; i < N; i++)
    sum[i] = payload(rank, i, rep) % 9973;
  head_reads_result(sum);
  second_call_forwards_first();
  panel[0] = rank;
  replay_reads_buffer(panel);
  request_spans_rounds();
  CHECKSUM(sum, N);
  CHECKSUM(panel, N);
}
