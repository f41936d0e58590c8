// A second user of operator.h. Its own site gives it other inspectors than the first has.
#include "operator.h"

void apply_elsewhere(solver::Operator<long> &a, std::vector<long> &x, std::vector<long> &y) {
  a.apply(x, y, 5);
}

void gather_only(solver::Operator<long> &a, std::vector<long> &x, std::vector<long> &y) {
#pragma shingle overlap
  a.exchange(x);
  for (int row = 0; row < a.ROWS; row++)
    y[row] = x[a.column[row]];
}
