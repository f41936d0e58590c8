// The probe of a round skips its head, and each pass repeats its assignments.
// expect: refuse not-pipelined, refuse macro, rewritten, rewritten, rewritten
// ranks: 2
#include "twice.h"

enum { N = 200, ROUNDS = 4 };
static long all[ROUNDS * N + N], own[ROUNDS * N], sum[N];

static void add(const long *from, long extra) {
  for (int r = 0; r < 2; r++)
    for (int i = 0; i < N; i++)
      sum[i] = (3 * sum[i] + from[i] + extra) % 9973;
}

static void head_fills_local_counts(void) {
#pragma shingle overlap
  for (int k = 0; k < ROUNDS; k++) {
    int sizes[2] = {0}, places[2] = {0};
    for (int p = 0; p < ranks; p++)
      sizes[p] = N, places[p] = p * N;
    MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_LONG, all, sizes, places, MPI_LONG, MPI_COMM_WORLD);
    for (int i = 0; i < N; i++)
      for (int p = 0; p < ranks; p++)
        all[rank * N + i] += all[p * N + i] % 7 + k + rank;
  }
}

#define LOAD(k) memcpy(all, own + k * N, sizeof sum); root = k % ranks
static void macro_spans_two_phases(void) {
#pragma shingle overlap
  for (int k = 0; k < ROUNDS; k++) {
    int root = 0;
    LOAD(k);
    MPI_Bcast(all, N, MPI_LONG, root, MPI_COMM_WORLD);
    add(all, root);
  }
}

static void reads_a_status_between_waits(void) {
  MPI_Status status;
  MPI_Request in[2];
#pragma shingle overlap
  for (int k = 0; k < ROUNDS; k++) {
    MPI_Irecv(all, N, MPI_LONG, rank ^ 1, MPI_ANY_TAG, MPI_COMM_WORLD, &in[0]);
    MPI_Irecv(all + N, N, MPI_LONG, rank ^ 1, MPI_ANY_TAG, MPI_COMM_WORLD, &in[1]);
    MPI_Send(own, N, MPI_LONG, rank ^ 1, k + 3, MPI_COMM_WORLD);
    MPI_Send(own, N, MPI_LONG, rank ^ 1, k + 50, MPI_COMM_WORLD);
    MPI_Wait(&in[0], &status);
    int tag = status.MPI_TAG;
    MPI_Wait(&in[1], &status);
    add(all, tag);
  }
}

// Gives whether the first request was waited for.
static long head_shifts_the_requests(void) {
  MPI_Request in[2], first;
  MPI_Irecv(all, N, MPI_LONG, rank ^ 1, 0, MPI_COMM_WORLD, &in[1]);
  first = in[1];
  long kept = 0;
#pragma shingle overlap
  for (int k = 0; k < ROUNDS; k++) {
    in[0] = in[1];
    kept += k == 0 && in[0] == first;
    if (k + 1 < ROUNDS)
      MPI_Irecv(all + (k + 1) * N, N, MPI_LONG, rank ^ 1, 0, MPI_COMM_WORLD, &in[1]);
    MPI_Send(own + k * N, N, MPI_LONG, rank ^ 1, 0, MPI_COMM_WORLD);
    MPI_Wait(&in[0], MPI_STATUS_IGNORE);
    add(all + k * N, 0);
  }
  return kept;
}

static void absolute_addresses(void) {
  long out[N] = {rank + 1};
  int length = N;
  MPI_Aint at[2];
  MPI_Datatype from, to;
  MPI_Get_address(out, &at[0]);
  MPI_Get_address(all, &at[1]);
  MPI_Type_create_hindexed(1, &length, &at[0], MPI_LONG, &from);
  MPI_Type_create_hindexed(1, &length, &at[1], MPI_LONG, &to);
  MPI_Type_commit(&from);
  MPI_Type_commit(&to);
#pragma shingle overlap
  for (int k = 0; k < ROUNDS; k++) {
    MPI_Sendrecv(MPI_BOTTOM, 1, from, rank ^ 1, 0, MPI_BOTTOM, 1, to, rank ^ 1, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    add(all, k);
  }
  MPI_Type_free(&from);
  MPI_Type_free(&to);
}

static void test(int rep) {
  for (int i = 0; i < ROUNDS * N; i++)
    own[i] = payload(rank, i, rep) % 9973;
  head_fills_local_counts();
  CHECKSUM(all, 2 * N);
  macro_spans_two_phases();
  reads_a_status_between_waits();
  own[0] = head_shifts_the_requests();
  absolute_addresses();
  CHECKSUM(own, N);
  CHECKSUM(sum, N);
}
