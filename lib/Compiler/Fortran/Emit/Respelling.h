/// \file
/// Writes an operation or a call anew, around other operands.
#ifndef SHINGLE_COMPILER_FORTRAN_EMIT_RESPELLING_H
#define SHINGLE_COMPILER_FORTRAN_EMIT_RESPELLING_H

#include "Compiler/Fortran/Syntax/Program.h"

#include <functional>

namespace shingle::compiler::fortran {

/// Gives the new text of an expression, or nothing if there can be none.
using Speller = std::function<std::optional<std::string>(const Expr &)>;

/// Nothing if \p Of is neither an intrinsic operation nor a call by name.
std::optional<std::string> respell(const Expr &Of, const Speller &Operand);

} // namespace shingle::compiler::fortran

#endif
