// Two wrappers of a transpose end in the same unpack, and the same transform follows each.
// Each wrapper's own call runs only once, which is no reason to keep them from sharing the loops.
// expect: overlap
// ranks: 2
#include "case.h"

enum { LINES = 64, SHARE = 16 };
static int rank, ranks;

static void unpack(long *sheet, const long *in) {
  for (int r = 0; r < LINES; r++)
    for (int p = 0; p < ranks; p++)
      for (int c = 0; c < SHARE; c++)
        sheet[(r * ranks + p) * SHARE + c] = in[(p * LINES + r) * SHARE + c];
}

static void turn_forward(long *sheet, const long *out, long *in) {
  MPI_Alltoall(out, LINES * SHARE, MPI_LONG, in, LINES * SHARE, MPI_LONG, MPI_COMM_WORLD);
  unpack(sheet, in);
}

static void turn_back(long *sheet, long *out, long *in) {
  out[0] += 1;
  MPI_Alltoall(out, LINES * SHARE, MPI_LONG, in, LINES * SHARE, MPI_LONG, MPI_COMM_WORLD);
  unpack(sheet, in);
}

static void transform(long *sheet) {
  for (int r = 0; r < LINES; r++) // the work
    for (int c = 1; c < ranks * SHARE; c++)
      sheet[r * ranks * SHARE + c] += 3 * sheet[r * ranks * SHARE + c - 1] % 7;
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  int n = ranks * LINES * SHARE;
  long *sheet = calloc(n, sizeof *sheet), *out = calloc(n, sizeof *out), *in = calloc(n, sizeof *in);
  for (int rep = 0; rep < 2; rep++) {
    for (int i = 0; i < n; i++)
      out[i] = payload(rank, i, rep);
    WATCH_NOTHING();
#pragma shingle overlap
    turn_forward(sheet, out, in);
    transform(sheet);
    CHECKSUM(sheet, n);
    WATCH_NOTHING();
#pragma shingle overlap
    turn_back(sheet, out, in);
    transform(sheet);
    CHECKSUM(sheet, n);
  }
  free(sheet);
  free(out);
  free(in);
  MPI_Finalize();
  return 0;
}
