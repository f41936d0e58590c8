// The pack's counter stays where it is, so an allocation that names it cannot move above the loop.
// expect: refuse late-argument
// ranks: 2
#include "case.h"

enum { LINES = 64, SHARE = 16, BLOCK = LINES * SHARE };
static long sheet[2 * BLOCK], in[2 * BLOCK];

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
#pragma shingle overlap
  for (int r = 0; r < LINES; r++)
    for (int c = 0; c < 2 * SHARE; c++)
      sheet[r * 2 * SHARE + c] = payload(rank, r * 2 * SHARE + c, 0);
  long filled = 0;
  long *out = malloc(2 * BLOCK * sizeof filled);
  for (int p = 0; p < 2; p++)
    for (int r = 0; r < LINES; r++)
      for (int c = 0; c < SHARE; c++)
        out[filled++] = sheet[(r * 2 + p) * SHARE + c];
  MPI_Alltoall(out, BLOCK, MPI_LONG, in, BLOCK, MPI_LONG, MPI_COMM_WORLD);
  CHECKSUM(in, 2 * BLOCK);
  free(out);
  MPI_Finalize();
  return 0;
}
