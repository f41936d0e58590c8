// Threads that share a loop differ in a pointer, in an offset, or in what they did just before the pragma.
// expect: rewritten
// ranks: 2
// flags: -fopenmp
#include "twice.h"
#include <omp.h>
#include <unistd.h>

static void fill(long *mine, long *to, long *all, int n, int from) {
#pragma shingle overlap
#pragma omp for schedule(static)
  for (int i = 0; i < n / 2; i++)
    to[from + i] = payload(rank, i, from);
#pragma omp master
  MPI_Allgather(mine, n, MPI_LONG, all, n, MPI_LONG, MPI_COMM_WORLD);
#pragma omp barrier
}

static void test(int rep) {
  int n = 1000;
  long *mine = calloc(n, sizeof *mine), *all = calloc(n * ranks, sizeof *all);
  for (int round = 0; round < 3; round++) {
#pragma omp parallel num_threads(2)
    {
      const int away = omp_get_thread_num() * (n / 2);
      if (round == 2 && away) {
        usleep(20000);
        mine[n - 1] = mine[n / 2] = rep + 77;
      }
      fill(mine, mine + (round == 0) * away, all, n, (round == 1) * away);
    }
    CHECKSUM(all, n * ranks);
    memset(mine, 0, n * sizeof *mine);
  }
}
