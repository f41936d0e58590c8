// The kernel looks a distance up in a table on the heap, as a tabulated force does.
// expect: interior
// ranks: 2
// flags: -Wl,--no-as-needed -lm
#include "ring.h"

#include <math.h>

struct table {
  int last;
  double least, scale, *values;
};

static double look_up(const struct table *table, double r) {
  if (r < table->least)
    r = table->least;
  r = (r - table->least) * table->scale;
  int k = (int)floor(r);
  if (k > table->last)
    k = table->last;
  return table->values[k] + table->values[k + 1];
}

static void test(int rep) {
  struct table table = {38, 0.5, 1.5, (double *)malloc(64 * sizeof(double)) + 8};
  for (int k = 0; k < 40; k++)
    table.values[k] = 1 + k * k;
  fill(rep);
  WATCH_RESULT(v + 1, CELLS);
#pragma shingle overlap
  trade(u);
  for (int i = 1; i <= CELLS; i++)
    v[i] += look_up(&table, sqrt(u[own[i] - 1] + u[own[i] + 1]));
  CHECKSUM(v, CELLS);
  free(table.values - 8);
}
