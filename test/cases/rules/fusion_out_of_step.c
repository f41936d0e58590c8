// Fused loops whose trip counts differ, or whose timers may be on, and which must not always take turns.
// expect: rewritten
// ranks: 2 3
#include "twice.h"

enum { N = 240 };
static long a[4 * N], b[4 * N], c[4 * N], work[8], calls;
static int timing;

static void timer_tick(void) { calls = 3 * calls + c[N - 1] % 7 + 1; }

static void receive(void) {
  MPI_Bcast(a, N, MPI_LONG, 0, MPI_COMM_WORLD);
  for (int i = 0; i < N; i++)
    c[i] = a[i];
}

// The transform may cover more cells in each share of its loop than the unpack has filled.
static void rows_of(int rows, int width) {
#pragma shingle overlap
  receive();
  for (int r = 0; r < rows; r++)
    for (int j = 0; j < width; j++)
      c[r * width + j] = (3 * c[r * width + j] + r) % 9973;
}

// The timer must be called once, and after the whole unpack. The loop may be what switches it on.
static void timed(int *flag) {
#pragma shingle overlap
  receive();
  if (timing)
    timer_tick();
  for (int i = 0; i < N; i++) {
    c[i] = (5 * c[i] + i) % 9973;
    *flag = 1;
  }
}

// With a loop that may be skipped, the runtime could not tell which one asks for a strip.
static void skipped(int rows, int wanted) {
#pragma shingle overlap
  {
    if (wanted)
      for (int i = 0; i < N; i++)
        c[i] = (7 * c[i] + i) % 9973;
    for (int r = 0; r < rows; r++)
      for (int j = 0; j < 4; j++)
        a[4 * r + j] = c[4 * r + j] + rank;
  }
  MPI_Allgather(a, N, MPI_LONG, b, N, MPI_LONG, MPI_COMM_WORLD);
}

// Only a part of what the two transforms share is private. The other part passes a sum between them.
static void partly_private(long *shared) {
#pragma shingle overlap private(shared[0:4])
  receive();
  for (int i = 0; i < N; i++) {
    shared[0] = c[i] % 11;
    shared[4] += c[i] += shared[0];
  }
  for (int i = 0; i < N; i++) {
    shared[0] = c[i] % 13;
    c[i] = shared[0] + shared[4];
  }
}

static void refill(int rep) {
  CHECKSUM(c, 4 * N);
  for (int i = 0; i < N; i++)
    a[i] = payload(rank, i, rep);
}

static void test(int rep) {
  static const int shapes[][2] = {{60, 4}, {120, 4}, {480, 1}, {7, 30}, {90, 2}, {0, 4}};
  for (int k = 0; k < 6; k++) {
    refill(rep + k);
    rows_of(shapes[k][0], shapes[k][1]);
  }
  int other = 0;
  for (int k = 0; k < 3; k++) {
    refill(rep + k);
    timing = k == 1 && rank == 1;
    timed(k == 2 ? &timing : &other);
  }
  skipped(N / 4, (rank + rep) % 2);
  refill(rep);
  partly_private(work);
  c[0] += calls;
  CHECKSUM(b, 4 * N);
  CHECKSUM(c, 4 * N);
}
