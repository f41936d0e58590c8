// Messages and offsets past 2 GiB, though each count fits an int. The job needs
// 9 GiB of memory.
//
// REQUIRES: slow
// RUN: %mpicc -O2 -Wall -Werror %shingle_cflags %s %shingle_libs -o %t
// RUN: export LAUNCH_SECONDS=900
// RUN: env SHINGLE_MODE=stream %mpiexec -n 2 %t
//
// A tile that is asked to be larger than an int.
// RUN: env SHINGLE_TILE=4G %mpiexec -n 2 %t
#include "Inputs/trial.h"

enum { N = (1 << 28) + 1000 };

// Only the offset is large, and the memory before it is never touched.
static void gather_far_away(void) {
  enum { M = 100000 };
  const int counts[] = {M, M}, places[] = {0, N};
  long *mine = cells(M), *all = cells(N + M);
  SITE(site, PRODUCER, "far");
  shingle_expect_allgatherv(&site, mine, M, MPI_LONG, all, counts, places,
                            MPI_LONG, WORLD);
  DESCRIBE_SWEEP(writes, site, mine, M)
  STRIPS(site, i, M)
  mine[i] = payload(rank, i, 0);
  shingle_allgatherv(&site, mine, M, MPI_LONG, all, counts, places, MPI_LONG,
                     WORLD);
  for (long i = 0; i < M; i++)
    EXPECT(all[i] == payload(0, i, 0) && all[N + i] == payload(1, i, 0));
  free(mine);
  free(all);
}

int main(int argc, char **argv) {
  start(&argc, &argv);
  gather_far_away();
  const int trials[] = {GATHER, OPS + BCAST, REDUCE, OPS + SEND};
  for (int i = 0; i < 4; i++) {
    snprintf(context, sizeof context, "trial %d", trials[i]);
    run_trial(nth_trial(trials[i], N));
  }
  MPI_Finalize();
}
