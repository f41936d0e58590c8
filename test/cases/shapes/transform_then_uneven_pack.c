// A transform, and then a pack with one running counter and a width that differs from peer to peer.
// One peer gets nothing. Both buffers come from a callee, after the transform.
// expect: overlap
// ranks: 2 3
#include "case.h"

static long *new_buffer(int cells) {
  long *made = malloc(sizeof *made * (cells + 1));
  if (!made)
    abort();
  return made;
}

int main(int argc, char **argv) {
  int rank, ranks;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);

  int share[CASE_MAX_RANKS], first[CASE_MAX_RANKS], sizes[CASE_MAX_RANKS], places[CASE_MAX_RANKS];
  int wanted[CASE_MAX_RANKS], into[CASE_MAX_RANKS], lines = 64, width = 0;
  for (int p = 0; p < ranks; p++) {
    share[p] = p == 2 ? 0 : 30 + 7 * p;
    first[p] = width;
    width += share[p];
    sizes[p] = lines * share[p];
    places[p] = lines * first[p];
  }
  for (int p = 0; p < ranks; p++) {
    wanted[p] = sizes[rank];
    into[p] = p * sizes[rank];
  }
  int n = lines * width, coming = ranks * sizes[rank];
  long *sheet = calloc(n, sizeof *sheet);
  for (int rep = 0; rep < 3; rep++) {
    WATCH(&sheet[n - 1]);
#pragma shingle overlap
    for (int r = 0; r < lines; r++) // the work
      for (int c = 0; c < width; c++)
        sheet[r * width + c] += payload(rank, r * width + c, rep);
    long *out = new_buffer(n);
    int filled = 0;
    for (int p = 0; p < ranks; p++)
      for (int r = 0; r < lines; r++)
        for (int c = 0; c < share[p]; c++)
          out[filled++] = sheet[r * width + first[p] + c];
    long *in = new_buffer(coming);
    MPI_Alltoallv(out, sizes, places, MPI_LONG, in, wanted, into, MPI_LONG, MPI_COMM_WORLD);
    CHECKSUM(in, coming);
    free(out);
    free(in);
  }

  free(sheet);
  MPI_Finalize();
  return 0;
}
