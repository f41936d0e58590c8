/// \file
/// The text of a `do` statement, whole and cut down to a strip.
#ifndef SHINGLE_COMPILER_FORTRAN_EMIT_LOOPS_H
#define SHINGLE_COMPILER_FORTRAN_EMIT_LOOPS_H

#include "Compiler/Fortran/Syntax/Program.h"

namespace shingle::compiler::fortran {

/// `integer(8)` expressions that take the place of a control's own. An empty
/// Step leaves that as it is.
struct Bounds {
  std::string First, Last, Step = {};
};
using NewBounds = std::map<const LoopControl *, Bounds>;

/// Such as "i = 1, n" or "while (more)", or what follows `forall`.
std::string controlOf(const Statement &Loop, const NewBounds &Changed = {});

/// Those that the strip or span in the variable \p Part has for \p Cut.
Bounds boundsIn(const std::string &Part, const LoopControl &Cut);

/// Whether \p Outer is \p Loop, or its OpenMP directive. The bounds of the loop
/// are then the first thing to be evaluated, and only once.
bool beginsWithLoop(const Statement &Outer, const Statement &Loop);

/// \p Value, or else 1, as an `integer(8)`.
std::string widened(const Expr *Value);

} // namespace shingle::compiler::fortran

#endif
