// Sizes that are too slow for every run: offsets and messages past 2 GiB, a
// million executions in flat memory, and ranks enough for a collective a tile.
//
// REQUIRES: slow
// RUN: %mpicc -O2 -Wall -Werror %shingle_cflags %s %shingle_libs -o %t
// RUN: env SHINGLE_MODE=stream %mpiexec -n 2 %t
// RUN: %mpicc -O1 %shingle_cflags %S/collectives.c %shingle_libs -o %t.all
// RUN: env SHINGLE_TILE=500 LAUNCH_SECONDS=900 %mpiexec -n 66 %t.all 11
#include "Inputs/harness.h"

#include <sys/resource.h>

static void gather(long *all, int count, const int *counts, const int *places) {
  SITE(site, PRODUCER, "gather");
  long *mine = rank == 0 ? MPI_IN_PLACE : all;
  shingle_expect_gatherv(&site, mine, count, MPI_LONG, all, counts, places,
                         MPI_LONG, 0, WORLD);
  DESCRIBE_SWEEP(writes, site, all, count)
  STRIPS(site, i, count)
  all[i] = i + 1;
  shingle_gatherv(&site, mine, count, MPI_LONG, all, counts, places, MPI_LONG,
                  0, WORLD);
  for (long i = 0; i < counts[1] && rank == 0; i++)
    EXPECT(all[places[1] + i] == i + 1);
}

static long peak_kib(void) {
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}

int main(int argc, char **argv) {
  start(&argc, &argv);
  const int large = (1 << 28) + 1000;
  long *all = cells(2L * large), before = 0;
  for (int call = 0; call < 1000000; call++) {
    gather(all, 8, (int[]){8, 8}, (int[]){0, 8});
    before = call == 10000 ? peak_kib() : before;
  }
  EXPECT(peak_kib() - before < 4096);
  gather(all, rank * large, (int[]){0, large}, (int[]){0, large});
  free(all);
  MPI_Finalize();
}
