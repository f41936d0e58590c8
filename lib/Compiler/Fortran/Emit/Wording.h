/// \file
/// Puts refusals into Fortran's words. The shared stages write their remedies
/// in C, and know nothing of array statements.
#ifndef SHINGLE_COMPILER_FORTRAN_EMIT_WORDING_H
#define SHINGLE_COMPILER_FORTRAN_EMIT_WORDING_H

#include "Compiler/Fortran/Syntax/Program.h"
#include "Compiler/IR/Refusal.h"

namespace shingle::compiler::fortran {

/// \p Marked is the statement that the directive stands on, or null.
void reword(Refusal &Why, const Statement *Marked = nullptr);

} // namespace shingle::compiler::fortran

#endif
