/// \file
/// Cuts an array assignment into strips, by narrowing one dimension of each of
/// its array operands. With `a(0:m, 0:n)`,
///
///     a(:, 1:n) = 2 * b
///
/// becomes `a(:, 1 + from:1 + to) = 2 * b(:, lbound(b, 2) + from:...)`.
#ifndef SHINGLE_COMPILER_FORTRAN_EMIT_ARRAYSTATEMENTS_H
#define SHINGLE_COMPILER_FORTRAN_EMIT_ARRAYSTATEMENTS_H

#include "Compiler/Fortran/Syntax/Program.h"

namespace shingle::compiler::fortran {

struct CutAssignment {
  std::string Text;
  /// The greatest offset in the dimension, as an integer expression.
  std::string LastOffset;
};

/// For the elements at offsets \p From to \p To in \p Dimension, which all
/// count from 0. Nothing if some operand cannot be narrowed.
std::optional<CutAssignment> cut(const Assignment &Whole, int Dimension,
                                 const std::string &From,
                                 const std::string &To);

} // namespace shingle::compiler::fortran

#endif
