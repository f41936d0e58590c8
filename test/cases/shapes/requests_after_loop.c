// Loops that feed matched requests, in the ways that people start them and wait for them.
// expect: overlap
// ranks: 2 3
#include "twice.h"

enum { N = 600 };
static long out[N], other[N], in[N], second[N], seen[N];
static int left, right;
#define WORLD MPI_COMM_WORLD
#define CHECK(call) do { if ((call) != MPI_SUCCESS) MPI_Abort(WORLD, 1); } while (0)

static void note(const MPI_Status *status) {
  int count;
  MPI_Get_count(status, MPI_LONG, &count);
  long said[] = {status->MPI_SOURCE, status->MPI_TAG, count};
  CHECKSUM(said, 3);
}

// Two messages each way, which on two ranks have the same peer and tag.
static void both_ways(int rep) {
  MPI_Status statuses[4];
  WATCH(&out[N - 1]);
#pragma shingle overlap match(both)
  for (int i = 0; i < N; i++) {
    out[i] = payload(rank, i, rep);
    other[i] = -out[i];
  }
  MPI_Request requests[4];
  CHECK(MPI_Isend(out, N, MPI_LONG, right, 0, WORLD, &requests[0]));
  CHECK(MPI_Isend(other, N - 7, MPI_LONG, left, 0, WORLD, requests + 1));
  CHECK(MPI_Irecv(in, N, MPI_LONG, left, 0, WORLD, &requests[2]));
  CHECK(MPI_Irecv(second, N, MPI_LONG, right, 0, WORLD, &requests[3]));
  CHECK(MPI_Waitall(4, requests, statuses));
  CHECKSUM(in, N);
  CHECKSUM(second, N);
  note(&statuses[2]);
  note(&statuses[3]);
}

// The ends of a line have one neighbour, and the receive has no pragma.
static void counted(int rep) {
  MPI_Request requests[2];
  int count = 0;
  WATCH(&out[N - 1]);
  if (rank > 0)
    MPI_Irecv(in, N, MPI_LONG, rank - 1, 1, WORLD, &requests[count++]);
#pragma shingle overlap match(line)
  for (int i = 0; i < N; i++)
    out[i] = payload(rank, i, rep + 2);
  if (rank + 1 < ranks)
    MPI_Isend(out, N, MPI_LONG, rank + 1, 1, WORLD, &requests[count++]);
  MPI_Waitall(count, requests, MPI_STATUSES_IGNORE);
  CHECKSUM(in, N);
}

static void blocking_send(int rep) {
  MPI_Request coming;
  MPI_Status status;
  WATCH(&out[N - 1]);
#pragma shingle overlap match(blocking)
  MPI_Irecv(in, N, MPI_LONG, left, MPI_ANY_TAG, WORLD, &coming);
#pragma shingle overlap match(blocking)
  for (int i = 0; i < N; i++)
    out[i] = payload(rank, i, rep + 4);
  MPI_Ssend(out, N - rank, MPI_LONG, right, 2 + rank, WORLD);
  MPI_Wait(&coming, &status);
  CHECKSUM(in, N);
  note(&status);
}

static void shift(const long *from, long *to) {
  MPI_Request going, coming;
  MPI_Isend(from, N, MPI_LONG, right, 3, WORLD, &going);
  MPI_Irecv(to, N, MPI_LONG, left, 3, WORLD, &coming);
  MPI_Wait(&going, MPI_STATUS_IGNORE);
  MPI_Wait(&coming, MPI_STATUS_IGNORE);
}

static void wrapped_and_chained(int rep) {
  WATCH(&out[N - 1]);
#pragma shingle overlap match(chain)
  for (int i = 0; i < N; i++)
    out[i] = payload(rank, i, rep + 6);
#pragma shingle overlap match(chain)
  shift(out, in);
  for (int i = 0; i < N; i++)
    seen[i] = in[i] + 1;
  CHECKSUM(seen, N);
  shift(seen, second);
  CHECKSUM(second, N);
}

static void one_way(int rep) {
  MPI_Request request;
  MPI_Status status;
  WATCH(rank == 0 ? &out[N - 1] : NULL);
  if (rank == 0) {
#pragma shingle overlap match(cells)
    for (int i = 0; i < N; i++)
      out[i] = payload(rank, i, rep + 8);
    MPI_Isend(out, N, MPI_LONG, 1, 4, WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  } else if (rank == 1) {
#pragma shingle overlap match(cells)
    MPI_Irecv(in, N, MPI_LONG, 0, 4, WORLD, &request);
    MPI_Wait(&request, &status);
    for (int i = 0; i < N; i++)
      seen[i] = in[i] + status.MPI_TAG;
  }
  CHECKSUM(seen, N);
}

static void test(int rep) {
  left = (rank + ranks - 1) % ranks, right = (rank + 1) % ranks;
  both_ways(rep);
  counted(rep);
  blocking_send(rep);
  wrapped_and_chained(rep);
  one_way(rep);
}
