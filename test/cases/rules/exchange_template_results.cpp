// A kernel in a template, of which another instantiation returns an object.
// expect: refuse loop-form
// ranks: 2
#include "ring.h"

struct Nothing {};

template <class Result> static Result add_neighbours(double *to) {
  for (int i = 1; i <= CELLS; i++)
    to[i] += u[own[i] - 1];
  return Result();
}

static void test(int rep) {
  fill(rep);
#pragma shingle overlap
  trade(u);
  add_neighbours<int>(v);
  CHECKSUM(v, CELLS);
  add_neighbours<Nothing>(w);
  CHECKSUM(w, CELLS);
}
