// Data moves while the loop runs, though MPI moves it only inside its calls.
// The receiver makes a file when it has everything, and the loop waits for it.
//
// RUN: %mpicc -O1 -Wall -Werror %shingle_cflags %s %shingle_libs -o %t
// RUN: export SHINGLE_TILE=64K SHINGLE_DEPTH=1
// RUN: rm -f %t.arrived && %mpiexec_sync -n 2 %t %t.arrived 100000
//
// It is the polls that do this.
// RUN: rm %t.arrived && not env SHINGLE_POLL=0 %mpiexec_sync -n 2 %t %t.arrived 100 2>&1 | FileCheck %s
// CHECK: rank 1: arrived failed
#include "Inputs/harness.h"

#include <unistd.h>

enum { N = 1 << 17 };
static long mine[N], all[2 * N];

int main(int argc, char **argv) {
  start(&argc, &argv);
  const char *flag = argv[1];
  long trips = rank == 0 ? 1 : atol(argv[2]);
  int arrived = 0;
  SITE(site, PRODUCER, "early");
  shingle_expect_gather(&site, mine, N, MPI_LONG, all, N, MPI_LONG, 0, WORLD);
  while (shingle_describing(&site)) {
    shingle_loop(&site, trips, 0);
    shingle_iteration(&site, 0);
    CELLS(writes, site, mine, N, 0);
  }
  STRIPS(site, i, trips) {
    for (long cell = 0; cell < N && i == 0; cell++)
      mine[cell] = payload(rank, cell, 0);
    if (!arrived && !(arrived = access(flag, F_OK) == 0))
      usleep(1000);
  }
  shingle_gather(&site, mine, N, MPI_LONG, all, N, MPI_LONG, 0, WORLD);
  if (rank == 0) {
    EXPECT(all[2 * N - 1] == payload(1, N - 1, 0));
    fclose(fopen(flag, "w"));
  }
  MPI_Barrier(WORLD);
  if (rank == 1)
    EXPECT(arrived);
  MPI_Finalize();
}
