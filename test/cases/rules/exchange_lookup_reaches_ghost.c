// A subscript from floating-point data leads to a ghost cell, past a clamp that does not bound it.
// expect: rewritten
// ranks: 2
#include "ring.h"

static void scaled(const double *table, double scale) {
  for (int i = 1; i <= CELLS; i++) {
    double r = i % 50;
    if (r < 1)
      r = 1;
    r = (r - 1) * scale;
    int k = (int)r;
    if (k > 10)
      k = 10;
    v[own[i]] += table[k];
  }
}

static void clamped_too_early(const double *table, double least) {
  for (int i = 1; i <= CELLS; i++) {
    double r = i % 50;
    if (r < least)
      r = least;
    r -= 20;
    int k = (int)(r - least);
    if (k > 10)
      k = 10;
    v[own[i]] += table[k];
  }
}

static void test(int rep) {
  fill(rep);
  u[0] = -1;
#pragma shingle overlap
  trade(u);
  scaled(u + 48, -1);
  u[0] = -2;
#pragma shingle overlap
  trade(u);
  clamped_too_early(u + 20, 3);
  CHECKSUM(v, CELLS);
}
