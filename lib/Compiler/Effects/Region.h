/// \file
/// The input of the analysis: the statements that a site would span, with the
/// MPI calls that it would take over and the loops that it would strip-mine.
#ifndef SHINGLE_COMPILER_EFFECTS_REGION_H
#define SHINGLE_COMPILER_EFFECTS_REGION_H

#include "Compiler/Effects/OtherFiles.h"
#include "Compiler/IR/Pragma.h"
#include "Compiler/IR/Queries.h"

#include <set>

namespace shingle::compiler {

struct Effects;

/// Deeper calls and loop nests are refused.
constexpr size_t MaxCallDepth = 16, MaxLoopDepth = 10;

/// The calls that lead from a site's own function to a piece of code.
using CallChain = ir::Nodes;

/// A call of an operation that a site can take over.
struct SiteCall {
  struct Branch {
    const ir::Node *If;
    bool Then;

    bool operator==(const Branch &) const = default;
  };

  const ir::Node *Call = nullptr;
  const mpi::Operation *Op = nullptr;
  CallChain Through = {};
  /// The branches that lead to it, outermost first.
  std::vector<Branch> Branches = {};
  bool InLoop = false;

  const ir::Node *argument(int Position) const {
    return ir::get<ir::MpiCall>(Call).Arguments[Position];
  }

  /// Whether no execution makes both calls.
  bool excludes(const SiteCall &Other) const {
    const auto [Mine, Theirs] = std::ranges::mismatch(Branches, Other.Branches);
    return Through == Other.Through && Mine != Branches.end() &&
           Theirs != Other.Branches.end() && Mine->If == Theirs->If;
  }
};

/// A loop that is to run in strips.
struct StripLoop {
  const ir::Node *Loop = nullptr;
  /// What each strip runs: the loop with its OpenMP directives.
  const ir::Node *Whole = nullptr;
  CallChain Through = {};
  /// The outermost of the other loops around it, if any. Each strip runs those
  /// anew.
  const ir::Node *Nest = nullptr;

  const ir::Node *outermost() const { return Nest ? Nest : Whole; }
};

/// One way to strip-mine the work of a statement.
struct StripMining {
  /// The loops of FusedBlock, or else alternatives in the arms of branches.
  std::vector<StripLoop> Loops = {};
  /// A block that is run once for each strip, so that its loops advance
  /// together. That is loop fusion, a strip at a time.
  const ir::Node *FusedBlock = nullptr;
};

struct Region {
  /// In order of execution. The description stands ahead of the first.
  ir::Nodes Statements;
  StripMining Strips = {};
  /// The calls that the work consumes, and those that it feeds.
  std::vector<SiteCall> Consumed = {}, Produced = {};
  /// The statements that each begin a part of the work.
  std::set<const ir::Node *> PartStarts = {};
  Clauses Settings = {};
  /// The consumed calls are in a loop whose messages are aggregated, and
  /// complete as they are made.
  bool Aggregates = false;
  /// External calls outside loops count as harmless if they look like timers.
  /// That is unsound, and serves only to find what else is at fault.
  bool OverlookTimers = false;

  /// The runtime may inspect indices, and the functions of `Others`.
  bool MayInspect = false;
  OtherFiles Others = {};
  /// If set, the consumed calls were made by an earlier region, with these
  /// effects.
  const Effects *Earlier = nullptr;
  /// The call of a function in another file that has the loop, if any.
  const ir::Node *HandsTo = nullptr;
  /// The statements are the body of such a function, and the produced calls are
  /// its caller's.
  bool Serves = false;

  const ir::Function *function() const {
    return ir::functionOf(Statements.front());
  }
  /// Whether a handler in that function may catch what the region throws.
  bool isInTry() const { return ir::enclosing<ir::Try>(Statements.front()); }
};

} // namespace shingle::compiler

#endif
