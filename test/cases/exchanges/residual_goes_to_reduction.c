// The sweep of a Jacobi solver keeps the largest change in the variable that it then reduces. In
// the last two sites the reduction is a part of the exchange, or a pointer leads to the variable.
// expect: interior, interior, refuse loop-form, rewritten
// ranks: 2 3
// flags: -Wl,--no-as-needed -lm
#include "ring.h"

#include <math.h>

static double into_another(void) {
  double change, largest;
  WATCH_RESULT(v, CELLS);
#pragma shingle overlap
  trade(u);
  change = 0;
  for (int i = 1; i <= CELLS; i++) {
    v[i] = (u[own[i] - 1] + u[i + 1]) / 2 + 1;
    change = fmax(change, fabs(v[i] - u[i]));
  }
  MPI_Allreduce(&change, &largest, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  CHECKSUM(v, CELLS);
  return largest;
}

static double in_place(void) {
  double change = 0;
  WATCH_RESULT(w, CELLS);
#pragma shingle overlap order(any)
  trade(u);
  for (int i = 1; i <= CELLS; i++) {
    w[i] = u[own[i] - 1] - u[i + 1] + 0.5;
    if (fabs(w[i]) > change)
      change = fabs(w[i]);
  }
  MPI_Allreduce(MPI_IN_PLACE, &change, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  CHECKSUM(w, CELLS);
  return change;
}

static void reduced_within_exchange(void) {
  double top = 0;
  for (int i = 1; i <= CELLS; i++)
    top = fmax(top, u[i]);
#pragma shingle overlap
  for (int once = 0; once < 1; once++) {
    trade(u);
    MPI_Allreduce(MPI_IN_PLACE, &top, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  }
  for (int i = 1; i <= CELLS; i++)
    v[i] = u[own[i] - 1] / top;
}

static double seen_through_pointer(void) {
  double change = 0, *so_far = &change;
#pragma shingle overlap
  trade(u);
  for (int i = 1; i <= CELLS; i++) {
    change = fmax(change, fabs(u[own[i] - 1]));
    w[i] = *so_far;
  }
  MPI_Allreduce(MPI_IN_PLACE, &change, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return change;
}

static void test(int rep) {
  fill(rep);
  double results[3];
  results[0] = into_another();
  results[1] = in_place();
  reduced_within_exchange();
  results[2] = seen_through_pointer();
  CHECKSUM(results, 3);
  CHECKSUM(v, CELLS);
  CHECKSUM(w, CELLS);
}
