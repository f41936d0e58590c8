// The state of a function's static generator is broadcast and then used.
// expect: refuse unsupported
// ranks: 2
#include "twice.h"
#include <random>
#include <unistd.h>
static std::mt19937 &engine() {
  static std::mt19937 one;
  return one;
}

static void test(int rep) {
  int n = 2000;
  long *a = (long *)calloc(n * ranks, sizeof *a), *b = (long *)calloc(n * ranks, sizeof *b);
  long r[4] = {0, 0, 0, 0};
  for (int i = 0; i < n * ranks; i++)
    a[i] = payload(rank, i, rep) + 5;
  std::mt19937 *state = &engine();
  state->seed(rank + rep + 1);
  if (rank == 0)
    usleep(20000);
#pragma shingle overlap
  MPI_Bcast(state, sizeof *state, MPI_BYTE, 0, MPI_COMM_WORLD);
  for (int i = 0; i < n; i++)
    b[i] = engine()();
  CHECKSUM(a, n * ranks);
  CHECKSUM(b, n * ranks);
  CHECKSUM(r, 4);
}
