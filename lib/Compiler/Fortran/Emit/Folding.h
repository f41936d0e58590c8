/// \file
/// Writes generated code within the columns of either source form.
#ifndef SHINGLE_COMPILER_FORTRAN_EMIT_FOLDING_H
#define SHINGLE_COMPILER_FORTRAN_EMIT_FOLDING_H

#include "Compiler/Fortran/Syntax/Sources.h"
#include "Compiler/Rewrite/Editor.h"

namespace shingle::compiler::fortran {

/// The source lines for one statement, comment or directive in free form, of
/// any length. A statement may have a label, and end in a comment. Its code
/// starts \p Indent columns further right, as far as there is room.
Lines fold(std::string_view Line, unsigned Indent, SourceForm Form);

/// An expression for \p Text, ended by a null character. It means the same
/// whatever flags the compiler gets.
std::string quoted(const std::string &Text);

} // namespace shingle::compiler::fortran

#endif
