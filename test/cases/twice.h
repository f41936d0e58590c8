// The `main` of a case that only needs its function `test` run twice.
#ifndef SHINGLE_TWICE_H
#define SHINGLE_TWICE_H

#include "case.h"

static int rank, ranks;

static void test(int rep);

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  for (int rep = 0; rep < 2; rep++)
    test(rep);
  MPI_Finalize();
  return 0;
}

#endif
