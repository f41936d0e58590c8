// No request of a group may be completed before all have started: not for a wildcard, for buffers
// that interleave, for a run-time check that fails, or for a loop that is refused.
// expect: rewritten, rewritten, rewritten, rewritten, refuse unknown-write, rewritten
// ranks: 2 3
#include "twice.h"

enum { N = 1200 };
static long pairs[2 * N], out[N], in[N], seen[N];
static int left, right;
#define WORLD MPI_COMM_WORLD

static void interleaved(int rep) {
  MPI_Datatype column;
  MPI_Type_vector(N, 1, 2, MPI_LONG, &column);
  MPI_Type_commit(&column);
  MPI_Request requests[2];
  MPI_Irecv(pairs + 1, 1, column, MPI_ANY_SOURCE, rep, WORLD, &requests[0]);
#pragma shingle overlap match(columns)
  for (int i = 0; i < N; i++)
    pairs[2 * i] = payload(rank, i, rep);
  MPI_Isend(pairs, 1, column, right, rep, WORLD, &requests[1]);
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  CHECKSUM(pairs, 2 * N);
  MPI_Type_free(&column);
}

// The second receive brings the bound of the consumer's loop, or else a status does.
static void bound_arrives(int *bound, int *header, MPI_Status *status, int rep) {
  MPI_Request requests[4];
  int length[2] = {N - 5 - rep};
#pragma shingle overlap match(bound)
  for (int i = 0; i < N; i++)
    out[i] = payload(rank, i, rep + 2);
#pragma shingle overlap match(bound)
  MPI_Irecv(in, N, MPI_LONG, left, N / 2 + rep, WORLD, &requests[0]);
  MPI_Irecv(header, 1, MPI_INT, left, 6, WORLD, &requests[1]);
  MPI_Isend(out, N, MPI_LONG, right, N / 2 + rep, WORLD, &requests[2]);
  MPI_Isend(length, 1, MPI_INT, right, 6, WORLD, &requests[3]);
  MPI_Waitall(3, requests + 1, MPI_STATUSES_IGNORE);
  MPI_Wait(&requests[0], status);
  for (int i = 0; i < *bound; i++)
    seen[N - 1 - i] += in[i];
  CHECKSUM(seen, N);
}

// Odd ranks have a blocking end of the same match, and so the refused site must still stream.
static void refused(long *volatile *cells, int rep) {
  MPI_Request coming, going;
  if (rank % 2 == 0) {
#pragma shingle overlap match(mixed)
    MPI_Irecv(in, N, MPI_LONG, left, 7, WORLD, &coming);
#pragma shingle overlap match(mixed)
    for (int i = 0; i < N; i++)
      (*cells)[out[i] % 1 + i] = payload(rank, i, rep + 4);
    MPI_Isend(out, N, MPI_LONG, right, 7, WORLD, &going);
    MPI_Wait(&going, MPI_STATUS_IGNORE);
    MPI_Wait(&coming, MPI_STATUS_IGNORE);
  } else {
#pragma shingle overlap match(mixed)
    MPI_Sendrecv(out, N, MPI_LONG, right, 7, in, N, MPI_LONG, left, 7, WORLD, MPI_STATUS_IGNORE);
  }
  CHECKSUM(in, N);
}

static void test(int rep) {
  left = (rank + ranks - 1) % ranks, right = (rank + 1) % ranks;
  interleaved(rep);
  int header = 3;
  MPI_Status status = {.MPI_TAG = 3};
  bound_arrives(&header, &header, &status, rep);
  status.MPI_TAG = 3;
  bound_arrives(&status.MPI_TAG, &header, &status, rep);
  long *volatile cells = out;
  refused(&cells, rep);
}
