// Time loops that end in the exchange, so that the work beside it is the next step's. They are
// counted, or run until they converge, and have output and a test between exchange and kernel.
// expect: interior
// ranks: 2 3
#include "ring.h"

static void relax(double *to, const double *from, int step) {
  for (int i = 1; i <= CELLS; i++)
    to[i] = (from[i - 1] + from[i + 1]) / 2 + step + 1;
}

static void counted(int steps) {
  double *now = u, *next = v;
  for (int step = 0; step < steps; step++) {
    relax(next, now, step);
    CHECKSUM(next, CELLS);
    double *old = now;
    now = next, next = old;
    if (step + 1 < steps)
      WATCH_RESULT(next, CELLS);
#pragma shingle overlap
    trade(now);
    if (step % 100 == 99)
      CHECKSUM(now, CELLS);
  }
}

static int converging(void) {
  // Old C declares functions among its variables.
  FILE *tmpfile(void), *log = stdout;
  int steps = 0;
  double change;
  do {
    steps++;
    for (int i = 1; i <= CELLS; i++)
      w[i] = u[i - 1] - u[i + 1] + steps;
    CHECKSUM(w, CELLS);
    double mine = 1.0 / steps;
    MPI_Allreduce(&mine, &change, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    memcpy(u, w, sizeof u);
    if (change >= 0.3)
      WATCH_RESULT(w, CELLS);
#pragma shingle overlap
    trade(u);
    if (change < 0.3) {
      if (rank == 0)
        fprintf(log, "converged\n");
      return steps;
    }
  } while (steps < 100);
  return -1;
}

static void test(int rep) {
  fill(rep);
  counted(4);
  CHECKSUM(u, CELLS);
  CHECKSUM(v, CELLS);
  w[0] = converging();
  CHECKSUM(w, CELLS);
}
