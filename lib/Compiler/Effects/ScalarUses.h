/// \file
/// How the loops of a region use its slots. The evaluation records this, and
/// findDependences judges it.
#ifndef SHINGLE_COMPILER_EFFECTS_SCALARUSES_H
#define SHINGLE_COMPILER_EFFECTS_SCALARUSES_H

#include "Compiler/Effects/Slot.h"
#include "Compiler/Terms/Term.h"

namespace shingle::compiler {

/// For one loop, or for the intervening code on one side of it.
struct SlotUse {
  std::set<SlotId> Written = {};
  /// Read where the same iteration may not have set them yet.
  std::set<SlotId> UpwardExposed = {};
  /// Written, and made before the loop, so that they may be read after it.
  std::set<SlotId> LiveOut = {};
  /// Live-out slots that only some iterations set, as `last` is in
  /// `if (a[i] > 0) last = i;`. Another order would leave another value.
  std::set<SlotId> ConditionallySet = {};
  /// Sure to have been set before the loop, in the same run of a fused block.
  std::set<SlotId> SetAhead = {};
  /// Written other than by the headers of loops.
  std::set<SlotId> SetInBodies = {};
  /// Used by the functions that the loop calls.
  std::set<SlotId> InCallees = {};
  /// Those that another slot points at when the loop ends.
  std::set<SlotId> PointedAt = {};
  /// The induction variables, each with its step if it is an integer.
  std::map<SlotId, std::optional<Term>> Inductions = {};
  /// The slots that it makes, that it loads from, and that it loads from ahead
  /// of any store to the same fields.
  std::set<SlotId> Made = {}, Loaded = {}, LoadedFirst = {};
  std::vector<Slot> Stored = {};

  /// Where it first does output, or something else whose order shows.
  std::optional<Location> Ordered = {};
  /// It holds a critical section or an atomic update.
  bool Synchronises = false;
  /// The program can tell which iteration ran last, as a handler can.
  bool KeepsOrder = false;
  /// It calls libm, and the program reads the code that the last call leaves.
  bool LeavesCode = false;

  /// Whether one iteration may see what another wrote: a loop-carried
  /// dependence.
  bool carries(SlotId Id) const {
    return Written.contains(Id) && UpwardExposed.contains(Id);
  }
};

/// What a loop's directives let the program know of its threads.
struct Schedule {
  /// The program may know that two iterations share a thread, and so let one
  /// depend on the other. If Pinned, it knows that without asking for the
  /// thread's number: from a chunk's size, or from running on one thread.
  bool Fixed = false, Pinned = false;
  /// The program may have asked for one thread, to run a recurrence.
  bool MayBeAlone = false;
};

/// For one StripLoop.
struct LoopUses {
  /// The evaluation came to its end without a refusal.
  bool Complete = false;
  SlotUse Body = {};
  /// The variable that only the header changes, by a fixed step, and that it
  /// compares with a fixed bound.
  const ir::Symbol *Counter = nullptr;
  bool Breaks = false;

  /// The statements of its parallel region before the shared loop, and after.
  SlotUse Before = {}, After = {};
  /// Those that a `private` clause lists.
  std::set<SlotId> Private = {};
  Schedule Threads = {};
};

struct ScalarUses {
  std::vector<LoopUses> Loops = {};
  /// In a fused block, the code ahead of each loop, and after the last.
  std::vector<SlotUse> Intervening = {};
  /// The statements that only its first strip runs.
  SlotUse Prologue = {};
  /// The evaluation came to the end of that block without a refusal.
  bool BlockComplete = false;
};

} // namespace shingle::compiler

#endif
