// A header-only sparse operator, with the site in a member of a class template.
#ifndef OPERATOR_H
#define OPERATOR_H

#include "case.h"

#include <vector>

namespace solver {

template <class Scalar> struct Operator {
  enum { ROWS = 4000, GHOSTS = 500, TERMS = 4 };
  int next, previous;
  std::vector<int> exported, column;
  std::vector<Scalar> outbox;

  Operator(int rank, int ranks)
      : next((rank + 1) % ranks), previous((rank + ranks - 1) % ranks), outbox(GHOSTS) {
    for (int k = 0; k < GHOSTS; k++)
      exported.push_back(k * 7 % ROWS);
    for (int row = 0; row < ROWS; row++)
      for (int k = 0; k < TERMS; k++)
        column.push_back(k == 1 && row % 8 == 0 ? ROWS + row / 8 : (row + 13 * k) % ROWS);
  }

  void exchange(std::vector<Scalar> &x) {
    MPI_Request request;
    MPI_Irecv(&x[ROWS], GHOSTS * sizeof(Scalar), MPI_BYTE, previous, 0, MPI_COMM_WORLD, &request);
    for (int k = 0; k < GHOSTS; k++)
      outbox[k] = x[exported[k]];
    MPI_Send(outbox.data(), GHOSTS * sizeof(Scalar), MPI_BYTE, next, 0, MPI_COMM_WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  }

  void apply(std::vector<Scalar> &x, std::vector<Scalar> &y, Scalar scale) {
#pragma shingle overlap
    exchange(x);
    for (int row = 0; row < ROWS; row++) {
      Scalar sum = 0;
      for (int k = 0; k < TERMS; k++)
        sum += x[column[row * TERMS + k]];
      y[row] = scale * sum;
    }
  }
};

} // namespace solver

void apply_elsewhere(solver::Operator<long> &a, std::vector<long> &x, std::vector<long> &y);

#endif
