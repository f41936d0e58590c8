/// \file
/// Tells which of the statements around a pragma are its exchange, and which
/// may be its kernel.
#ifndef SHINGLE_COMPILER_EXCHANGES_DELIMITER_H
#define SHINGLE_COMPILER_EXCHANGES_DELIMITER_H

#include "Kernels.h"

namespace shingle::compiler {

/// Whether any of the \p Nests of a Kernel does more than copy.
bool anyComputes(const std::vector<Finding> &Nests);

struct Delimited {
  ir::Nodes Exchange;
  Reach OfExchange;
  /// The statements that may be of the kernel.
  ir::Nodes Candidates;
  bool KernelFirst = false;
};

class Delimiter {
public:
  /// \p IsTaken says whether a statement is, or holds, a part of another site.
  Delimiter(KernelFinder &Unit, const ir::Node *Marked,
            const std::function<bool(const ir::Node *)> &IsTaken);

  /// Gives nothing if the pragma is not meant for an exchange.
  std::optional<Delimited> delimit();
  /// Whether an exchange may hide in a function ahead of the first MPI call.
  bool lacksCallee();
  /// The way from an exchange of so many statements to the next iteration's
  /// kernel, if that is where the work is.
  ir::Nodes wayOverBackEdge(size_t InExchange);

  /// The marked statement and those that follow it.
  const ir::Nodes &row() const { return Row; }
  /// Those from the top of its block, as far as they could be of the kernel.
  const ir::Nodes &ahead() const { return Ahead; }

private:
  const Reach &reachAt(size_t Index);
  ir::Nodes part(size_t Begin, size_t End) const;
  bool computes(size_t Index);
  bool computes(const ir::Node *Statement);
  bool mayOnlyCompute(size_t Index);
  std::pair<size_t, bool> endOfExchange(size_t Begin, size_t Limit);

  KernelFinder &Unit;
  const ir::Node *const Start;
  ir::Nodes Row, Ahead;
  std::map<size_t, Reach> Reaches;
};

} // namespace shingle::compiler

#endif
