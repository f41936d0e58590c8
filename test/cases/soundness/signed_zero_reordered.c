// A reordered maximum changes the sign of a zero.
// expect: rewritten
// ranks: 3
#include "case.h"

static int rank, ranks;

static void test(int rep) {
  int h = 300; double top = -1, *d = calloc(h * ranks, sizeof *d), *e = calloc(h * ranks, sizeof *e);
#pragma shingle overlap
  for (int p = 0; p < ranks; p++)
    for (int i = 0; i < h; i++) {
      d[p * h + i] = p ? 0.0 : -0.0;
      if (d[p * h + i] > top)
        top = d[p * h + i];
    }
  MPI_Alltoall(d, h, MPI_DOUBLE, e, h, MPI_DOUBLE, MPI_COMM_WORLD);
  double result = top;
  CHECKSUM(&result, 1);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  for (int rep = 0; rep < 2; rep++)
    test(rep);
  MPI_Finalize();
  return 0;
}
