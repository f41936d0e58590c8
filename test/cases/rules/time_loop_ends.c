// What the next iteration would use does not exist after the last. The program also ends within a
// time loop, where it must print the grid of that step and may not use MPI afterwards.
// expect: rewritten, rewritten, rewritten, refuse unsupported, refuse loop-form, rewritten
// ranks: 2 3
#define _DEFAULT_SOURCE
#include "case.h"

#include <sys/mman.h>

enum { CELLS = 3000 };
static double u[CELLS + 2], v[CELLS + 2];
static int own[CELLS + 2], rank, ranks, count = 2;

static struct level {
  int cells, *own;
} level = {CELLS, own}, *levels[3] = {&level, &level};

static void trade(void) {
  for (int side = 0; side < 2; side++)
    MPI_Sendrecv(u + 1, 1, MPI_DOUBLE, (rank + 1) % ranks, 0, u + side * (CELLS + 1), 1, MPI_DOUBLE,
                 (rank + ranks - 1) % ranks, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void sweep(const struct level *at) {
  for (int i = 1; i <= at->cells; i++)
    v[i] += u[at->own[i] - 1];
}

static void bound_is_known(void) {
  for (int l = 0; l < 2; l++) {
    sweep(levels[l]);
#pragma shingle overlap
    trade();
  }
}

static void bound_is_loaded(void) {
  for (int l = 0; l < count; l++) {
    sweep(levels[l]);
#pragma shingle overlap
    trade();
  }
}

static void exit_is_real(void) {
  double width = 1;
  for (int l = 0;; l++) {
    sweep(levels[l]);
    width /= 2;
#pragma shingle overlap
    trade();
    if (width < 0.3)
      break;
  }
}

static void exit_is_half_conditional(void) {
  for (int l = 0;; l++) {
    sweep(levels[l]);
#pragma shingle overlap
    trade();
#ifdef ONE_LEVEL
    if (l == 0)
#else
    if (l == 1)
#endif
      break;
  }
}

static double spent;
static int is_late(void) { return (spent += 0.4) > 1; }
static void shut_down(void) { MPI_Finalize(); }

static void ends_after_checkpoint(int status) {
  for (;;) {
    sweep(&level);
#pragma shingle overlap
    trade();
    if (is_late()) {
      CHECKSUM(v, CELLS);
      shut_down();
      exit(status);
    }
  }
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  for (int i = 1; i <= CELLS; i++)
    u[i] = payload(rank, i, 0), own[i] = i;
  levels[2] = mmap(NULL, sizeof level, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  bound_is_known();
  bound_is_loaded();
  exit_is_real();
  exit_is_half_conditional();
  if (argc > 1)
    ends_after_checkpoint(0);
  for (int step = 0;; step++) {
    sweep(&level);
#pragma shingle overlap
    trade();
    if (step == 3) {
      CHECKSUM(v, CELLS);
      MPI_Finalize();
      return 0;
    }
  }
}
