/// \file
/// Finds the loops along which a statement's work could be cut into strips.
#ifndef SHINGLE_COMPILER_SITES_STRIPMINING_H
#define SHINGLE_COMPILER_SITES_STRIPMINING_H

#include "Compiler/Effects/Region.h"
#include "Compiler/Terms/Term.h"

namespace shingle::compiler {

/// The search stops once it has found more than this many ways.
constexpr size_t MaxStripMinings = 16;

enum class Loops {
  /// Those that delimit a site, and that its clauses speak of.
  InSight,
  /// Also those in the arms of a switch, and in algorithms such as
  /// `std::transform`.
  EvenHidden,
  /// Those in sight, and the calls of the BLAS that can be cut.
  AndPanels
};

/// The ways to strip-mine \p Statement, in the order of the source, looking
/// into blocks, branches and visible callees.
std::vector<StripMining> findStripMinings(const ir::Node *Statement,
                                          Loops Wanted = Loops::InSight);

/// The same for its calls of the BLAS that are in no loop. Panels may round
/// differently, so these need `order(any)`.
std::vector<StripMining> findPanelProducts(const ir::Node *Statement);

inline bool holdsLoop(const ir::Node *Statement) {
  return !findStripMinings(Statement).empty();
}

inline bool mayHideLoop(const ir::Node *Statement) {
  return !findStripMinings(Statement, Loops::EvenHidden).empty();
}

/// Adds to \p Fused the loops of \p Statement, which \p Through leads to. Gives
/// false if some are alternatives.
bool addLoops(const ir::Node *Statement, CallChain Through, StripMining &Fused);

/// The one loop among the statements of the body of \p Outer.
std::optional<StripLoop> innerLoop(const StripLoop &Outer);

/// The one that advances all the loops of a block together, if it has several.
std::optional<StripMining> fuseLoops(const ir::Node *Statement);

/// Moves each fused loop into its nest, to the level that has the same trip
/// count as the others. So `for (i < n)` fuses with the inner loop of `for (p <
/// ranks) for (i < n)`. Returns whether any moved.
bool alignNests(StripMining &Fused,
                const std::map<const ir::Node *, Term> &Trips);

} // namespace shingle::compiler

#endif
