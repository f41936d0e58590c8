// Indexed accesses that reach the message, their own indices, the loop's bound, or a status.
// expect: rewritten
// ranks: 2 3
#include "twice.h"
#include <stddef.h>

enum { N = 3000, ROOM = 4 * N };
struct sizes {
  int before[8], count;
};

static void tally(int *out, int *in, int *count, const int *total) {
#pragma shingle overlap
  MPI_Alltoall(out, N, MPI_INT, in, N, MPI_INT, MPI_COMM_WORLD);
  for (int i = 0; i < *total; i++)
    count[in[i]]--;
}

static void mark(int *out, int *in, int *cells, const int *where, int n) {
#pragma shingle overlap
  MPI_Alltoall(out, N, MPI_INT, in, N, MPI_INT, MPI_COMM_WORLD);
  for (int i = 0; i < n; i++)
    cells[where[i]] += i + 1;
}

// The index itself is an element that an earlier iteration sets, under another name.
static void chase(int *out, int *in, const int *where, int *next, int *got) {
#pragma shingle overlap
  MPI_Alltoall(out, N, MPI_INT, in, N, MPI_INT, MPI_COMM_WORLD);
  for (int i = 0; i < N; i++) {
    got[i] = in[where[i]];
    next[i] = ranks * N - 1 - i;
  }
}

// As it wraps, the subscript is small. Without that it would lie far below the message.
static void wrapped(int *out, int *in, const unsigned *where, unsigned least, int *got) {
#pragma shingle overlap
  MPI_Alltoall(out, N, MPI_INT, in, N, MPI_INT, MPI_COMM_WORLD);
  for (int i = 0; i < N; i++)
    got[i] = in[where[i] - least];
}

static void rounded(int *out, int *in, const signed char *where, int *got) {
  const int *middle = in + ranks * N / 2;
#pragma shingle overlap
  MPI_Alltoall(out, N, MPI_INT, in, N, MPI_INT, MPI_COMM_WORLD);
  for (int i = 0; i < N; i++)
    got[i] = middle[(where[i] >> 2) * 80] + middle[where[i] / 4 * 80] + middle[where[i] % 30 * 80];
}

static void rows_then_loop(int *out, int *in, int **rows, int *got) {
#pragma shingle overlap
  MPI_Alltoall(out, N, MPI_INT, in, N, MPI_INT, MPI_COMM_WORLD);
  for (int p = 0; p < 20; p++)
    rows[p][1] = -p;
  for (int i = 0; i < ranks * N; i++)
    got[i] = in[i];
}

// The indices do not exist on a rank that has no use for them.
static void unused(int *out, int *in, const int *where, int wanted, int *got) {
#pragma shingle overlap
  MPI_Alltoall(out, N, MPI_INT, in, N, MPI_INT, MPI_COMM_WORLD);
  for (int i = 0; i < N; i++)
    for (int j = 0; j < wanted; j++)
      got[i] += in[where[i]];
}

static void matched(int *out, int *in, const int *where, int *got) {
  MPI_Status status = {0};
  const int *fields = (const int *)&status;
#pragma shingle overlap match(ring)
  MPI_Sendrecv(out, N, MPI_INT, (rank + 1) % ranks, 5, in, 2 * N, MPI_INT, MPI_ANY_SOURCE, 5,
               MPI_COMM_WORLD, &status);
  for (int i = 0; i < N; i++)
    got[i] = in[where[i]] + fields[where[N + i]];
}

// These loops are described only once the sum is known.
static void late(int *out, int *in, const int *parts, int *target, const int *step) {
#pragma shingle overlap
  MPI_Alltoall(out, N, MPI_INT, in, N, MPI_INT, MPI_COMM_WORLD);
  int held = 0;
  for (int p = 0; p < ranks; p++)
    held += parts[p];
  for (int i = 0; i < held; i++)
    target[i * (*step % 2)] += in[i];
}

static int *out, *in, *got, *where;

static void begin(int rep, int span) {
  for (int i = 0; i < ROOM; i++) {
    out[i] = payload(rank, i * i % 7919, rep) / 3 % span;
    in[i] = 1 << 29;
    got[i] = 0;
    where[i] = (ranks * N - 1) - i * 7 % (ranks * N);
  }
}

static void end(void) {
  CHECKSUM(out, ROOM);
  CHECKSUM(in, ROOM);
  CHECKSUM(got, ROOM);
}

static void test(int rep) {
  int total = ranks * N, parts[CASE_MAX_RANKS], one = 1, *rows[20];
  out = calloc(ROOM, sizeof *out), in = calloc(ROOM, sizeof *in);
  got = calloc(ROOM, sizeof *got), where = calloc(ROOM, sizeof *where);
  for (int p = 0; p < ranks; p++)
    parts[p] = N;

  begin(rep, total), tally(out, in, out, &total), end();
  begin(rep, 40), tally(out, in, in + total - 40, (int[]){total - 40}), end();
  begin(rep, 5);
  for (int i = 0; i < total; i++)
    out[i] = 300 + i % 200;
  tally(out, in, in, &total), end();

  struct sizes sizes = {{0}, total};
  begin(rep, 9), tally(out, in, (int *)&sizes, &sizes.count), end();
  CHECKSUM(&sizes, 1);

  begin(rep, 99), mark(out, in, in, where, N), end();
  begin(rep, 99), mark(out, in, out, where, N), end();
  begin(rep, 99), where[0] = 0, chase(out, in, where, where + 1, got), end();

  begin(rep, 99);
  for (int i = 0; i < N; i++)
    where[i] = i < 500 ? -9 + i % 9 : where[i] - 9;
  wrapped(out, in, (unsigned *)where, -9u, got), end();

  begin(rep, 99);
  signed char small[N];
  for (int i = 0; i < N; i++)
    small[i] = (i % 2 ? -1 : 1) * (i / 24);
  rounded(out, in, small, got), end();

  begin(rep, 99);
  for (int p = 0; p < 20; p++)
    rows[p] = (p % 2 ? in : out) + (total - 2) - 290 * p;
  rows_then_loop(out, in, rows, got), end();

  begin(rep, 99), unused(out, in, rank ? where : NULL, rank, got), end();

  begin(rep, 99);
  for (int i = 0; i < N; i++) {
    where[i] = i * 7 % N;
    where[N + i] = offsetof(MPI_Status, MPI_SOURCE) / sizeof(int);
  }
  matched(out, in, where, got), end();

  begin(rep, 99), late(out, in, parts, got, &one), end();
  begin(rep, 99), late(out, in, parts, out, &one), end();
  begin(rep, 99), late(out, in, parts, got, in + total - 1), end();
}
