// A helper thread fills half of the message, and an atomic flag hands it over before the call.
// expect: refuse openmp
// ranks: 2
// flags: -pthread
#include "case.h"

#include <pthread.h>

enum { HALF = 1000 };
static long mine[2 * HALF];
static int go, done;

static void *helper(void *rank) {
  while (!__atomic_load_n(&go, __ATOMIC_ACQUIRE))
    ;
  for (int i = HALF; i < 2 * HALF; i++)
    mine[i] = payload(*(int *)rank, i, 0);
  __atomic_store_n(&done, 1, __ATOMIC_RELEASE);
  return NULL;
}

int main(int argc, char **argv) {
  int rank, ranks;
  int level;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &level);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);

  long *all = calloc(ranks * 2 * HALF, sizeof *all);
  pthread_t thread;
  pthread_create(&thread, NULL, helper, &rank);
#pragma shingle overlap
  for (int i = 0; i < HALF; i++)
    mine[i] = payload(rank, i, 0);
  __atomic_store_n(&go, 1, __ATOMIC_RELEASE);
  while (!__atomic_load_n(&done, __ATOMIC_ACQUIRE))
    ;
  MPI_Allgather(mine, 2 * HALF, MPI_LONG, all, 2 * HALF, MPI_LONG, MPI_COMM_WORLD);
  pthread_join(thread, NULL);
  CHECKSUM(all, ranks * 2 * HALF);
  MPI_Finalize();
  return 0;
}
