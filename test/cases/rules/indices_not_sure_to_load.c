// The runtime may read only indices that the program would. These tables end where a page does.
// expect: refuse unknown-read
// ranks: 2
#include "twice.h"
#include <sys/mman.h>

enum { N = 4000, FEW = 1024 };

static void under_test(long *mine, long *all, const int *where, long *got) {
#pragma shingle overlap
  MPI_Allgather(mine, N, MPI_LONG, all, N, MPI_LONG, MPI_COMM_WORLD);
  for (int i = 0; i < N; i++)
    if (mine[i] > 0)
      got[i] += all[where[i]];
}

static void until_sentinel(long *mine, long *all, const int *where, long *got) {
#pragma shingle overlap
  MPI_Allgather(mine, N, MPI_LONG, all, N, MPI_LONG, MPI_COMM_WORLD);
  for (int i = 0; i < N; i++) {
    got[i] += all[where[i]];
    if (where[i] == 0)
      break;
  }
}

static void test(int rep) {
  int *where = mmap(NULL, N * sizeof *where, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(where, FEW * sizeof *where, PROT_READ | PROT_WRITE);
  long *mine = calloc(N, sizeof *mine), *all = calloc(ranks * N, sizeof *all);
  long *got = calloc(N, sizeof *got);
  for (int i = 0; i < FEW; i++)
    mine[i] = payload(rank, i, rep), where[i] = FEW - 1 - i;
  under_test(mine, all, where, got);
  until_sentinel(mine, all, where, got);
  CHECKSUM(got, N);
}
