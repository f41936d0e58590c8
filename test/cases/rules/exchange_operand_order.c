// Where the exchange unpacks depends on the order in which the compiler evaluates arguments.
// expect: rewritten
// ranks: 2
#include "ring.h"

static int place;
static int advance(void) { return place += 700; }
static void put(int at, int other, double value) { u[at] = value + 0 * other; }

static void two_calls(void) {
  double ghost;
  place = 0;
  shift(u + CELLS, &ghost, 1);
  put(advance(), advance(), ghost);
}

static void a_call_and_a_load(void) {
  double ghost;
  place = 100;
  shift(u + CELLS, &ghost, 1);
  put(place, advance(), ghost);
}

static void add_neighbours(void) {
  for (int i = 1; i <= CELLS; i++)
    v[i] += u[own[i] - 1];
}

static void test(int rep) {
  fill(rep);
#pragma shingle overlap
  two_calls();
  add_neighbours();
  CHECKSUM(v, CELLS);
#pragma shingle overlap
  a_call_and_a_load();
  add_neighbours();
  CHECKSUM(v, CELLS);
}
