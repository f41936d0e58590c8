// All ranks leave an execution with nothing posted, after only one of them has
// asked the learner. They still come to its agreements at the same calls.
//
// RUN: %mpicc -O1 -Wall -Werror %shingle_cflags %s %shingle_libs -o %t
// RUN: %mpiexec -n 2 %t
#include "Inputs/harness.h"

enum { N = 4096, ABANDONED = 2 };

int main(int argc, char **argv) {
  start(&argc, &argv);
  long *data = cells(2 * N);
  for (int execution = 0; execution < 60; execution++) {
    // Rank 0 sees its count grow, and so describes its work. Rank 1 does not.
    const int length = execution < ABANDONED ? N : N + 8;
    const int count = rank == 0 ? length : 1;
    MPI_Datatype type;
    MPI_Type_contiguous(length / count, MPI_LONG, &type);
    MPI_Type_commit(&type);
    SITE(site, PRODUCER, "abandoned");
    shingle_expect_bcast(&site, data, count, type, 0, WORLD);
    DESCRIBE_SWEEP(writes, site, data, length)
    if (execution == ABANDONED) {
      shingle_unwind(&site);
    } else {
      STRIPS(site, i, length)
      data[i] = payload(rank, i, execution);
      shingle_bcast(&site, data, count, type, 0, WORLD);
      EXPECT(data[length - 1] == payload(0, length - 1, execution));
    }
    MPI_Type_free(&type);
  }
  free(data);
  MPI_Finalize();
}
