// A message says that a shared window is filled, with fences on both sides.
// expect: rewritten
// ranks: 2
#include "twice.h"
#include <stdatomic.h>
#include <unistd.h>

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep) + 5;
  MPI_Win win;
  MPI_Aint size;
  int unit, ready = 1;
  long *shared;
  MPI_Win_allocate_shared(rank ? 0 : n * sizeof *a, sizeof *a, MPI_INFO_NULL, MPI_COMM_WORLD,
                          &shared, &win);
  MPI_Win_shared_query(win, 0, &size, &unit, &shared);
  MPI_Win_lock_all(MPI_MODE_NOCHECK, win);
  if (rank == 0) {
    usleep(200000);
    for (int i = 0; i < n; i++)
      shared[i] = payload(rank, i, rep);
    MPI_Win_sync(win);
    MPI_Send(&ready, 1, MPI_INT, 1, 0, MPI_COMM_WORLD);
  } else {
#pragma shingle overlap writes() reads()
    MPI_Recv(&ready, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    atomic_thread_fence(memory_order_seq_cst);
    for (int i = 0; i < n; i++)
      b[i] = shared[i];
  }
  MPI_Win_unlock_all(win);
  MPI_Win_free(&win);
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
}
