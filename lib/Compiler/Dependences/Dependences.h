/// \file
/// The second stage: the dependences that variables and output carry from one
/// iteration, or one fused loop, to the next. Those that memory carries are
/// left to the runtime, which has the addresses.
#ifndef SHINGLE_COMPILER_DEPENDENCES_DEPENDENCES_H
#define SHINGLE_COMPILER_DEPENDENCES_DEPENDENCES_H

#include "Compiler/Effects/FindEffects.h"

namespace shingle::compiler {

/// In which orders the strips of one loop may run.
struct LoopOrder {
  /// No variable and no output ties one iteration to the next.
  bool Reorderable = false;
  /// The user says, by `order(any)` or by `parallel for`, that memory does not.
  bool Independent = false;
  /// A variable is left as the last iteration sets it, so that must run last.
  bool LastPrivate = false;
  /// A floating-point variable that ties the iterations, where `order(any)`
  /// would set them free.
  const ir::Symbol *TiedBy = nullptr;
  /// In a fused block, the derived induction variables that the block resets,
  /// with their steps. Each strip must first move them on to its own start.
  std::map<std::string, Term> DerivedSteps = {};
  /// The same, where a loop around this one changes the step. The runtime
  /// measures those steps in the first strip.
  std::set<std::string> Measured = {};
};

/// One for each strip loop, or why strips would change a variable's value. If
/// the evaluation was refused, so is this: for whichever cause comes first in
/// the code.
OrRefusal<std::vector<LoopOrder>> findDependences(const Region &Code,
                                                  const Evaluation &Evaluated);

} // namespace shingle::compiler

#endif
