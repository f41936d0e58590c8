/// \file
/// The input of the analysis: the statements that a site would span, with the
/// MPI calls that it would take over and the loops that it would strip-mine.
#ifndef SHINGLE_COMPILER_EFFECTS_REGION_H
#define SHINGLE_COMPILER_EFFECTS_REGION_H

#include "Compiler/Effects/OtherFiles.h"
#include "Compiler/IR/Pragma.h"
#include "Compiler/IR/Queries.h"

#include <map>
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
  /// Or a call that is cut into panels; see Panels.h.
  const ir::Node *Loop = nullptr;
  /// What each strip runs: the loop with its OpenMP directives.
  const ir::Node *Whole = nullptr;
  CallChain Through = {};
  /// The outermost of the other loops around it, if any. Each strip runs those
  /// anew.
  const ir::Node *Nest = nullptr;

  const ir::Node *outermost() const { return Nest ? Nest : Whole; }
};

/// Statements in a row that fused code calls, and that must not be repeated:
/// those ahead of all its loops run with the first strip, and those after them
/// with the last.
struct OneTime {
  ir::Nodes Statements;
  CallChain Through;
  bool Last;
};

/// One way to strip-mine the work of a statement.
struct StripMining {
  /// The loops of Fused, or else alternatives in the arms of branches.
  std::vector<StripLoop> Loops = {};
  /// Statements of the region that are run once for each strip, so that their
  /// loops advance together. That is loop fusion, a strip at a time.
  ir::Nodes Fused = {};
  std::vector<OneTime> Once = {};

  bool isFused() const { return !Fused.empty(); }
};

/// A loop of rounds runs its body in several passes. This says in which of them
/// a statement of the body takes part.
enum class Phase {
  /// It only works out variables, and runs in every pass.
  Replayed,
  /// It comes before the round's last call, or makes calls, or comes after.
  Head,
  Calls,
  Tail,
  /// An `if` whose arms have phases of their own. Its test is replayed.
  Fork
};

/// The statements of a loop's body or of an arm, which may be null.
inline ir::Nodes statementsOf(const ir::Node *Body) {
  return ir::is<ir::Block>(Body) ? Body->Parts
         : Body                  ? ir::Nodes{Body}
                                 : ir::Nodes();
}

/// The ways of running a region that exclude some of the ways of reshaping it.
enum class Technique {
  /// A team of threads runs the whole site, or only shares its loop.
  Team,
  SharedLoop,
  /// The runtime inspects indices, and the functions of other files.
  Inspection,
  /// An inner loop is cut in place of the outermost.
  Interchange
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
  /// A timer or output under a test is taken to be switched off, which the
  /// runtime checks.
  bool SkipsDiagnostics = false;
  /// The description must do without what only the runtime understands.
  bool Plain = false;
  /// Barriers and collectives of a few values may be made during the work.
  bool PassesCalls = false;
  /// The strip loop is a loop of rounds, and these are its body's statements.
  std::map<const ir::Node *, Phase> Phases = {};
  /// There is no site. The question is only what each statement does, and that
  /// may include to send a few values or to make a datatype.
  bool Surveys = false;
  /// Where the names hold that the description may use, if statements with
  /// declarations have moved ahead of it.
  const ir::Node *Scope = nullptr;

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

  const ir::Node *scope() const { return Scope ? Scope : Statements.front(); }
  const ir::Function *function() const {
    return ir::functionOf(Statements.front());
  }
  /// Whether a handler in that function may catch what the region throws.
  bool isInTry() const { return ir::enclosing<ir::Try>(Statements.front()); }

  /// Whether \p Wanted goes with all that has been done to reshape the region.
  bool admits(Technique Wanted) const {
    const bool Reorders = Strips.isFused() || PassesCalls || Scope;
    switch (Wanted) {
    case Technique::Team:
      return !Reorders && !Earlier && !HandsTo &&
             std::ranges::all_of(Strips.Loops, ir::is<ir::Loop>,
                                 &StripLoop::Loop);
    case Technique::Inspection:
      return !Reorders && !Serves;
    case Technique::SharedLoop:
    case Technique::Interchange:
      break;
    }
    return !Strips.isFused() && !Earlier && !Serves;
  }
};

} // namespace shingle::compiler

#endif
