// All ranks leave an execution with nothing posted, after only one of them has
// asked the learner. They still come to its agreements at the same calls, and
// still cut alike if that execution had the first message of its size.
//
// RUN: %mpicc -O1 -Wall -Werror %shingle_cflags %s %shingle_libs -o %t
// RUN: %mpiexec -n 2 %t
#include "Inputs/harness.h"

enum { N = 4096, ABANDONED = 2 };

static void first_of_its_size(void) {
  long *data = cells(120000);
  for (int execution = 0; execution < 30; execution++) {
    const int count = execution == 0 ? 100 : execution == 1 ? 70000 : 120000;
    SITE(site, PRODUCER, "first");
    shingle_expect_bcast(&site, data, count, MPI_LONG, 0, WORLD);
    if (rank == 0)
      DESCRIBE_SWEEP(writes, site, data, count)
    if (execution == 1) {
      shingle_unwind(&site);
      continue;
    }
    STRIPS(site, i, count)
    data[i] = payload(rank, i, execution);
    shingle_bcast(&site, data, count, MPI_LONG, 0, WORLD);
    EXPECT(data[count - 1] == payload(0, count - 1, execution));
  }
  free(data);
}

int main(int argc, char **argv) {
  start(&argc, &argv);
  first_of_its_size();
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
