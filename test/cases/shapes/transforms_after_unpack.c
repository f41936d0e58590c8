// A slab FFT's transpose, with each phase in a function of its own and timers that a flag switches on.
// The transforms take their bounds from a table, count rows where the unpack counts planes, and share
// a work array whose subscripts are not linear.
// expect: overlap
// ranks: 2 3
#include "case.h"

enum { PLANES = 24, SHARE = 4, WIDTH = 8 };
static int ranks, timing, shape[2];
static double spent[2];

static void timer_start(int which) { spent[which] -= MPI_Wtime(); }
static void timer_stop(int which) { spent[which] += MPI_Wtime(); }

static int bits_of(int length) {
  int bits = 0;
  while (1 << bits < length)
    bits++;
  return bits;
}

static void unpack(const long *from, long *to, int share, int plane_size) {
  if (timing)
    timer_start(0);
  for (int p = 0; p < ranks; p++)
    for (int plane = 0; plane < PLANES; plane++)
      for (int j = 0; j < share; j++)
        to[plane * plane_size + p * share + j] = from[(p * PLANES + plane) * share + j];
  if (timing)
    timer_stop(0);
}

static void turn(long *a, long *b) {
  int share = SHARE * WIDTH;
  MPI_Alltoall(b, PLANES * share, MPI_LONG, a, PLANES * share, MPI_LONG, MPI_COMM_WORLD);
  unpack(a, b, share, shape[1] * WIDTH);
}

static void butterflies(long *work, int bits) {
  for (int level = 0; level < bits; level++)
    for (int i = 0; i < 1 << bits; i++)
      work[i] = (3 * work[i] + work[i ^ 1 << level]) % 9973;
}

static void along_rows(long *cells, int rows, int width, long *work) {
  int bits = bits_of(width);
  for (int r = 0; r < rows; r++) { // the work
    if (timing)
      timer_start(1);
    for (int i = 0; i < width; i++)
      work[i] = cells[r * width + i];
    butterflies(work, bits);
    for (int i = 0; i < width; i++)
      cells[r * width + i] = work[i];
    if (timing)
      timer_stop(1);
  }
}

static void along_columns(long *cells, int planes, int rows, long *work) {
  for (int plane = 0; plane < planes; plane++) // the work
    for (int i = 0; i < WIDTH; i++) {
      for (int r = 0; r < rows; r++)
        work[r] = cells[(plane * rows + r) * WIDTH + i];
      for (int r = 0; r < rows; r++)
        cells[(plane * rows + r) * WIDTH + i] = work[r] + 2 * work[rows - 1 - r];
    }
}

static void step(long *a, long *b, long *work, int room) {
#pragma shingle overlap name(turn) private(work[0:room]) bounds(work[0:room])
  turn(a, b);
  along_rows(b, shape[0] * shape[1], WIDTH, work);
  along_columns(b, shape[0], shape[1], work);
}

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  timing = argc > 1;
  shape[0] = PLANES, shape[1] = ranks * SHARE;

  int n = ranks * PLANES * SHARE * WIDTH, room = ranks * SHARE;
  long *a = calloc(n, sizeof *a), *b = calloc(n, sizeof *b), *work = calloc(room, sizeof *work);
  for (int rep = 0; rep < 3; rep++) {
    for (int i = 0; i < n; i++)
      b[i] = payload(rank, i, rep);
    WATCH_NOTHING();
    step(a, b, work, room);
    CHECKSUM(b, n);
  }

  free(a);
  free(b);
  free(work);
  MPI_Finalize();
  return 0;
}
