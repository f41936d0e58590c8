// The less common operations, each between a loop that feeds it and one that consumes it.
// expect: overlap
// ranks: 2 3
#include "twice.h"

enum { N = 400, MOST = 3 };
static long mine[MOST * N], got[MOST * N], seen[N];
#define WORLD MPI_COMM_WORLD

static void scans(int rep) {
  WATCH(&mine[N - 1]);
#pragma shingle overlap
  for (int i = 0; i < N; i++)
    mine[i] = payload(rank, i, rep);
#pragma shingle overlap
  MPI_Scan(mine, got, N, MPI_LONG, MPI_SUM, WORLD);
#pragma shingle overlap
  for (int i = 0; i < N; i++)
    seen[i] = got[i] + 1;
  MPI_Exscan(MPI_IN_PLACE, seen, N, MPI_LONG, MPI_SUM, WORLD);
  CHECKSUM(seen, N);
}

static void replace(int rep) {
  int left = (rank + ranks - 1) % ranks, right = (rank + 1) % ranks;
  WATCH(&mine[N - 1]);
#pragma shingle overlap match(ring)
  for (int i = 0; i < N; i++)
    mine[i] = payload(rank, i, rep + 2);
#pragma shingle overlap match(ring)
  MPI_Sendrecv_replace(mine, N, MPI_LONG, right, 0, left, 0, WORLD, MPI_STATUS_IGNORE);
  for (int i = 0; i < N; i++)
    seen[i] = mine[i]--;
  CHECKSUM(seen, N);

#pragma shingle overlap tile(whole)
  for (int i = 0; i < N; i++)
    mine[i] += rank;
#pragma shingle overlap tile(whole)
  MPI_Sendrecv_replace(mine, N, MPI_LONG, left, 1, right, 1, WORLD, MPI_STATUS_IGNORE);
  for (int i = 0; i < N; i++)
    seen[i] = i;
  CHECKSUM(mine, N);
}

// Each rank gets a column of `mine`.
static void columns(int rep) {
  int ones[MOST], counts[MOST], from[MOST], to[MOST];
  MPI_Datatype column, sent[MOST], received[MOST];
  MPI_Type_vector(N, 1, ranks, MPI_LONG, &column);
  MPI_Type_commit(&column);
  for (int p = 0; p < MOST; p++) {
    ones[p] = 1, from[p] = p * sizeof(long), sent[p] = column;
    counts[p] = N, to[p] = p * N * sizeof(long), received[p] = MPI_LONG;
  }
  WATCH(&mine[ranks * N - 1]);
#pragma shingle overlap
  for (int i = 0; i < ranks * N; i++)
    mine[i] = payload(rank, i, rep + 4);
  MPI_Alltoallw(mine, ones, from, sent, got, counts, to, received, WORLD);
  CHECKSUM(got, ranks * N);
  MPI_Type_free(&column);
}

static void neighbours(int rep) {
  MPI_Comm ring;
  MPI_Cart_create(WORLD, 1, &ranks, (int[]){1}, 0, &ring);
  WATCH(&mine[2 * N - 1]);
#pragma shingle overlap
  for (int i = 0; i < 2 * N; i++)
    mine[i] = payload(rank, i, rep + 6);
#pragma shingle overlap
  MPI_Neighbor_alltoall(mine, N, MPI_LONG, got, N, MPI_LONG, ring);
  for (int i = 0; i < N; i++)
    seen[i] = got[i] - 2 * got[N + i];
  CHECKSUM(seen, N);
  MPI_Comm_free(&ring);
}

static void large_counts(int rep) {
#if MPI_VERSION >= 4
  MPI_Count counts[MOST] = {N, N - 9, N};
  MPI_Aint places[MOST] = {2 * N, N, 0};
#else
  int counts[MOST] = {N, N - 9, N}, places[MOST] = {2 * N, N, 0};
#endif
  WATCH(&mine[N - 1]);
#pragma shingle overlap
  for (int i = 0; i < N; i++)
    mine[i] = payload(rank, i, rep + 8);
#if MPI_VERSION >= 4
  MPI_Allgatherv_c(mine, counts[rank], MPI_LONG, got, counts, places, MPI_LONG, WORLD);
#else
  MPI_Allgatherv(mine, counts[rank], MPI_LONG, got, counts, places, MPI_LONG, WORLD);
#endif
  CHECKSUM(got, MOST * N);
}

static void test(int rep) {
  scans(rep);
  replace(rep);
  columns(rep);
  neighbours(rep);
  large_counts(rep);
}
