/// \file
/// The evaluation is a set of transfer functions, one for each kind of node.
/// They are free functions, grouped in files by subject, and all their state is
/// in the components that a Context holds:
///
///     Statements Loops Expressions Calls Models Lifetimes Directives MpiCalls
///                                   |
///     Memory -- Variables -- Addressing           IntegerArithmetic
///        |                                               |
///     ScalarTracker    Recorder  ------------------------+
///        |                |
///        +--- Machine ----+
#ifndef SHINGLE_COMPILER_EFFECTS_CONTEXT_H
#define SHINGLE_COMPILER_EFFECTS_CONTEXT_H

#include "Compiler/Effects/FindEffects.h"
#include "Compiler/Effects/Integers.h"
#include "Compiler/Effects/Memory.h"

namespace shingle::compiler {

/// A loop or a switch, and the states that leave it early.
struct Exit {
  /// A continue stops here, and not only a break.
  bool Continuable;
  /// The height of the cleanup stack at its start.
  size_t Cleanups;
  /// For a loop that may repeat, its counter and the number of frames.
  Counter Loop = 0;
  size_t Frames = 0;
  std::vector<State> Breaks = {}, Continues = {};
};

/// An object whose end runs code.
struct Cleanup {
  LValue Object;
  const ir::Type *Ty = nullptr;
  /// What made it.
  const ir::Node *Cause = nullptr;
  ir::Lifetime Ends = ir::Lifetime::EndOfScope;
};

/// What the loops of a region have found out so far.
struct LoopFindings {
  /// The slots that each loop changes, by the calls that lead to it and then
  /// the loop. This spares dry runs when an outer loop is evaluated again.
  std::map<ir::Nodes, std::set<SlotId>> Variants;
  /// The variables that loops count with, and those of them that some
  /// iterations of the strip loop may set and others not.
  std::set<SlotId> Counters, UnevenCounters;
  /// For the strip loop under way: its counter, and the state and the height of
  /// the cleanup stack ahead of it and its directives.
  Counter StripCounter = 0;
  State BeforeStrips;
  size_t CleanupsBeforeStrips = 0;
  /// The next loop is shared among threads.
  bool NextIsShared = false;
  /// The arrays that the directives under way reduce into, and their sizes.
  std::vector<std::pair<LValue, std::optional<Term>>> Combined;
};

struct Context {
  Context(const ir::Module &Program, const Region &Code, const Names &Visible)
      : Program(Program), Code(Code), Visible(Visible) {}
  Context(const Context &) = delete;

  const ir::Module &Program;
  const Region &Code;
  const Names &Visible;

  Machine Run{Program, Code};
  State &Now = Run.Now;
  Position &Where = Run.Where;
  Recorder Record{Run};
  ScalarTracker Scalars{Run};
  const Addressing Address{Program.Basic, Visible};
  IntegerArithmetic Integers{Record, Run.Tally, Visible};
  Variables Vars{Run, Record, Address, Visible};
  Memory Mem{Run, Record, Scalars, Vars, Address, Visible};

  std::vector<Exit> Exits;
  std::vector<Cleanup> Cleanups;
  /// The values that Bound nodes refer to.
  std::map<const ir::Node *, Value> Bindings;
  /// The values of the fixed bounds of the loops under way.
  std::map<const ir::Node *, Value> FixedBounds;
  LoopFindings Loops;
  /// The statement that executeInItsPass has under way.
  const ir::Node *InPass = nullptr;
  /// Whether the site's function uses `errno`, once that has been asked.
  std::optional<bool> ReadsErrorCode;
  RegionFacts Facts;
};

/// The value of \p N, which is a pointer if it designates an object. Unknown if
/// \p N is null or is not reached.
Value evaluate(Context &C, const ir::Node *N);

/// Runs \p N, which may be null, as a statement.
void execute(Context &C, const ir::Node *N);

/// The object that \p N designates or points at.
inline LValue locate(Context &C, const ir::Node *N) {
  return evaluate(C, N).pointee();
}

/// The true value of the integer \p N, which may be null.
inline std::optional<Term> number(Context &C, const ir::Node *N) {
  return N ? C.Integers.exact(evaluate(C, N).Int, N->Ty) : std::nullopt;
}

inline Names::Vantage vantage(const Context &C) {
  return {C.Run.Frames.size() > 1, !C.Run.Frames[0].Variables.empty(),
          C.Where.NewNames};
}

} // namespace shingle::compiler

#endif
