// Loops that look fit for fusion or interchange, but for a dependence that only addresses show.
// expect: rewritten
// ranks: 2 3
#include "twice.h"

enum { ROWS = 40, COLS = 6, N = ROWS * COLS };
static long a[4 * N], b[4 * N], c[4 * N];

// The pack reads a row that the first loop has yet to reach.
static void pack_looks_ahead(int ahead) {
#pragma shingle overlap
  for (int i = 0; i < N; i++)
    c[i] = 3 * c[i] + i;
  for (int i = 0; i < N; i++)
    a[i] = c[i + ahead];
  MPI_Allgather(a, N, MPI_LONG, b, N, MPI_LONG, MPI_COMM_WORLD);
}

// With a short stride, two columns share cells, and the order of their updates shows.
static void sums_share_cells(int stride) {
#pragma shingle overlap
  MPI_Bcast(a, N, MPI_LONG, 0, MPI_COMM_WORLD);
  for (int r = 0; r < 3; r++)
    for (int j = 0; j < COLS; j++)
      for (int d = 0; d < ROWS; d++)
        c[r * stride + j] = (3 * c[r * stride + j] + a[d * COLS + j]) % 9973;
}

// The read covers the same bytes as the write, but in another order.
static void sum_reads_its_neighbours(void) {
#pragma shingle overlap
  MPI_Bcast(a, N, MPI_LONG, 0, MPI_COMM_WORLD);
  for (int j = 0; j < COLS; j++)
    for (int d = 0; d < ROWS; d++)
      for (int k = 0; k < COLS; k++)
        c[j] = (3 * c[k] + a[d * COLS + j]) % 9973;
}

// The dividend is negative at first, so the remainder is too.
static void remainder_is_negative(int n) {
#pragma shingle overlap
  MPI_Bcast(a, N, MPI_LONG, 0, MPI_COMM_WORLD);
  for (int i = 0; i < n; i++)
    c[i] += a[n + (i - n / 2) % n];
}

// The loop changes the lengths that a running counter adds up.
static void lengths_change(int *length, int *alias) {
  int k = 0;
#pragma shingle overlap
  for (int r = 0; r < ROWS; r++) {
    for (int j = 0; j < length[r]; j++)
      a[k++] = r + j + rank;
    alias[r + 1] = r % 2;
  }
  MPI_Allgather(a, N, MPI_LONG, b, N, MPI_LONG, MPI_COMM_WORLD);
}

static void test(int rep) {
  int length[ROWS + 1];
  for (int i = 0; i < 4 * N; i++)
    a[i] = payload(rank, i, rep) % 9973, c[i] = i, length[i % (ROWS + 1)] = COLS;
  pack_looks_ahead(7);
  CHECKSUM(b, 4 * N);
  sums_share_cells(COLS - 2);
  sum_reads_its_neighbours();
  a[N / 3] += rank;
  remainder_is_negative(N / 2);
  CHECKSUM(c, 4 * N);
  lengths_change(length, length);
  CHECKSUM(b, 4 * N);
}
