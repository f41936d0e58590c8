// Histograms and lookups as people write them.
// expect: overlap
// ranks: 2 3
//
// Each site overlaps, and not only their total.
// RUN: shingle-cc %mpicc -I%S/.. %s -o %t
// RUN: %overlaps %t shifted fields rows headers
#include "twice.h"

enum { N = 1200, BINS = 64 };
struct item {
  double weight;
  short bin;
  unsigned key;
};

static void forms(int *out, int *in, long *count, int total, int width, unsigned least) {
#pragma shingle overlap name(shifted)
  MPI_Alltoall(out, N, MPI_INT, in, N, MPI_INT, MPI_COMM_WORLD);
  for (int i = 0; i < total; i++) { // the work
    count[in[i] >> 14]++;
    count[BINS + in[i] % BINS] += 3;
    count[2 * BINS + (in[i] & (BINS - 1))] += 5;
    count[(in[i] - (int)least) / width] += 7;
  }
}

static void fields(struct item *out, struct item *in, long *count, int total, unsigned least) {
#pragma shingle overlap name(fields)
  MPI_Alltoall(out, N * sizeof *out, MPI_BYTE, in, N * sizeof *in, MPI_BYTE, MPI_COMM_WORLD);
  for (int i = 0; i < total; i++) { // the work
    count[in[i].key - least]++;
    for (int c = 0; c < 2; c++)
      count[2 * in[i].bin + c] += (long)in[i].weight;
  }
}

static void sparse_rows(long *mine, long *all, const int *start, const int *column, long *sums) {
#pragma shingle overlap name(rows)
  MPI_Allgather(mine, N, MPI_LONG, all, N, MPI_LONG, MPI_COMM_WORLD);
  for (int row = 0; row < N; row++) // the work
    for (int k = start[row]; k < start[row + 1]; k++)
      sums[row] += all[column[k]];
}

// The first loop looks at the message too, but only at the head of each block.
static long headers(int *out, int *in, long *count, int n) {
  long heads = 0;
#pragma shingle overlap name(headers)
  MPI_Alltoall(out, n, MPI_INT, in, n, MPI_INT, MPI_COMM_WORLD);
  for (int p = 0; p < ranks; p++)
    heads += in[p * n];
  for (int i = 0; i < n * ranks; i++) // the work
    count[i % BINS] += in[i];
  return heads;
}

static void test(int rep) {
  int total = N * ranks, *out = calloc(total, sizeof *out), *in = calloc(total, sizeof *in);
  int *start = calloc(N + 1, sizeof *start), *column = calloc(3 * N, sizeof *column);
  long *count = calloc(3 * BINS, sizeof *count), *all = calloc(total, sizeof *all);
  long *mine = calloc(N, sizeof *mine), *sums = calloc(N, sizeof *sums);
  struct item *items = calloc(2 * total, sizeof *items);
  for (int i = 0; i < total; i++) {
    out[i] = payload(rank, i * i % 7919, rep) % (1 << 20);
    items[i].weight = i, items[i].bin = out[i] % BINS, items[i].key = 4000000000u + out[i] % 99;
  }
  for (int row = 0; row < N; row++) {
    mine[row] = payload(rank, row, rep);
    start[row + 1] = start[row] + row % 4;
    for (int k = start[row]; k < start[row + 1]; k++)
      column[k] = k % ranks * N + row;
  }
  WATCH_NOTHING();
  forms(out, in, count, total, 1 << 15, 0);
  fields(items, items + total, count, total, 4000000000u);
  sparse_rows(mine, all, start, column, sums);
  count[0] += headers(out, in, count, N);
  CHECKSUM(count, 3 * BINS);
  CHECKSUM(sums, N);
}
