/// \file
/// Sorts the statements of a loop of rounds into the phases of Region::Phases.
#ifndef SHINGLE_COMPILER_SITES_PHASES_H
#define SHINGLE_COMPILER_SITES_PHASES_H

#include "Compiler/Effects/FindEffects.h"

namespace shingle::compiler {

/// The last statement of calls may be a *fork*, whose arms go on to work:
///
///     if (peer != rank) {
///       MPI_Sendrecv(...);
///       unpack(peer);      // a tail
///     }
struct RoundBody {
  explicit RoundBody(const ir::Node *Loop);

  /// The statements of all the tails.
  ir::Nodes tail() const;

  /// In the order of the source. A fork is followed by those of its arms.
  ir::Nodes Statements;
  std::set<const ir::Node *> Forks;
  /// What follows the last call, in the body and in each arm. None is empty.
  std::vector<ir::Nodes> Tails;

private:
  void add(const ir::Nodes &Run, bool InFork);
};

inline Refusal notPipelined(Location At, std::string Message,
                            std::string Remedy) {
  return {Reason::NotPipelined, At, std::move(Message), std::move(Remedy)};
}

/// Fills in the phases of \p Code, by the statements' shapes.
std::optional<Refusal> findPhases(const RoundBody &Body, Region &Code);

/// Replays those statements of the head, too, that are seen in \p Facts to
/// do nothing but set variables, in a few steps. Gives whether there are any.
bool replayBookkeeping(Region &Code, const RegionFacts &Facts);

} // namespace shingle::compiler

#endif
