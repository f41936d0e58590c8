// Names that mean something else where the copy of the loop stands, a macro for a buffer, and a
// kernel that a stream and an exchange site share.
// expect: rewritten, refuse unsupported, rewritten, rewritten, rewritten
// ranks: 2
#include "ring.h"

enum { WEIGHT = 1 };

static void beside_a_variable(void) {
  enum { WEIGHT = 5 } unused = WEIGHT;
  (void)unused;
#pragma shingle overlap
  trade(u);
  for (int i = 1; i <= CELLS; i++)
    v[i] = u[own[i] - 1] * WEIGHT;
}

static void within_the_exchange(void) {
#pragma shingle overlap
  trade(u);
  enum { WEIGHT = 7 };
  trade(w);
  for (int i = 1; i <= CELLS; i++)
    v[i] += u[own[i] - 1] * WEIGHT;
}

static double total;
#define TOTAL (&total)

static void summed_into_a_macro(double mine) {
#pragma shingle overlap
  for (int once = 0; once < 1; once++) {
    trade(u);
    MPI_Allreduce(&mine, TOTAL, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  }
  for (int i = 1; i <= CELLS; i++)
    v[i] += u[own[i] - 1] + total;
}

static void smooth(double *to, const double *from) {
  for (int i = 1; i <= CELLS; i++)
    to[i] += from[i - 1] + from[i + 1];
}

static void as_a_stream(int left, int right) {
#pragma shingle overlap
  MPI_Sendrecv(u + CELLS, 1, MPI_DOUBLE, right, 0, u, 1, MPI_DOUBLE, left, 0, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
  smooth(w, u);
}

static void as_an_exchange(void) {
#pragma shingle overlap
  trade(w);
  smooth(v, w);
}

static void test(int rep) {
  fill(rep);
  beside_a_variable();
  within_the_exchange();
  summed_into_a_macro(rep + 1);
  as_a_stream((rank + ranks - 1) % ranks, (rank + 1) % ranks);
  as_an_exchange();
  CHECKSUM(v, CELLS);
}
