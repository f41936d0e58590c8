/// \file
/// The first stage of the analysis. It evaluates a region once, on symbols,
/// with visible callees inlined: each variable stands for its value where the
/// region begins, and each loop's body for all its iterations. For
///
///     for (i = 0; i < n; i++) out[k++] = in[2 * i];
///
/// it finds a loop of `n` iterations, the `j`th of which reads `in[2 * j]` and
/// writes `out[k + j]`.
///
/// The result may say too much, never too little. Whatever no rule covers may
/// touch any memory, or is refused.
#ifndef SHINGLE_COMPILER_EFFECTS_FINDEFFECTS_H
#define SHINGLE_COMPILER_EFFECTS_FINDEFFECTS_H

#include "Compiler/Effects/Effects.h"
#include "Compiler/Effects/Names.h"
#include "Compiler/Effects/Region.h"
#include "Compiler/Effects/ScalarUses.h"
#include "Compiler/IR/Module.h"

namespace shingle::compiler {

/// What decides how a strip loop's header can be edited.
struct HeaderFacts {
  /// Its test reads nothing but terms.
  bool PureTest = false;
  /// It can run again for each strip: that changes nothing, and gives the same
  /// range.
  bool Repeatable = false;
};

/// What one statement does, apart from the others.
struct StatementFacts {
  /// Its accesses are those of Effects from the first up to the end.
  size_t FirstAccess = 0, EndAccess = 0;
  /// The slots that it makes, that it may write or make, and that it is sure
  /// to.
  std::set<SlotId> Made, Written, Killed;
  /// Those that it may read before it has set them.
  std::set<SlotId> Exposed;
  /// It does something whose order shows, or that another thread may see.
  bool Ordered = false, Synchronises = false;
  /// It writes memory, or calls a function whose body is not visible.
  bool Stores = false;
};

/// What else site formation needs to know of a region.
struct RegionFacts {
  /// For those of Region::Phases, or all of a survey's, up to any refusal. A
  /// fork has those of its test.
  std::map<const ir::Node *, StatementFacts> Statements;
  /// Where the variables are that a loop of rounds sets, if they are declared
  /// outside it and a description can point at them.
  std::map<SlotId, ByteRange> Places;
  /// The statement part that each statement of a OneTime runs in.
  std::map<const ir::Node *, int> OncePart;
  /// For each strip loop.
  std::vector<HeaderFacts> Headers;
  /// The statement that begins each statement part, by number.
  std::map<int, const ir::Node *> PartStarts;
  /// The trip count of each loop met, where it is known.
  std::map<const ir::Node *, Term> Trips;
  /// The calls whose status dies unread in a callee.
  std::set<const ir::Node *> UnreadStatus;
  /// A loop of the user's that is in no other, and the accesses that it makes.
  struct Outermost {
    const ir::Node *Loop;
    size_t FirstAccess, EndAccess;
    bool InStrips;
    /// How many of the site's calls have been made by its end.
    size_t CallsMade;
  };
  std::vector<Outermost> Nests;
  /// The user's functions that were followed, in the order of their first
  /// calls.
  std::vector<const ir::Function *> Callees;
  /// If a whole team runs the region, what its threads must agree on. See
  /// findTeamInputs().
  std::vector<ByteRange> TeamInputs;
};

struct Evaluation {
  /// Why the evaluation stopped short. Then only the uses of the loops that are
  /// marked as complete mean anything.
  std::optional<Refusal> Refused;
  Effects Found;
  ScalarUses Scalars;
  RegionFacts Facts;
};

/// Whether \p Variable is used only in `for` loops that begin by setting it, so
/// that its value after one is dead.
bool onlyCounts(const ir::Symbol *Variable);

Evaluation findEffects(const ir::Module &Program, const Region &Code,
                       const Names &Visible);

} // namespace shingle::compiler

#endif
