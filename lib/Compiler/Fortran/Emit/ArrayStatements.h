/// \file
/// Cuts an array assignment into strips, by narrowing some dimensions of each
/// of its array operands. With `a(0:m, 0:n)`,
///
///     a(:, 1:n) = 2 * b
///
/// becomes `a(:, 1 + from:1 + to) = 2 * b(:, lbound(b, 2) + from:...)`.
#ifndef SHINGLE_COMPILER_FORTRAN_EMIT_ARRAYSTATEMENTS_H
#define SHINGLE_COMPILER_FORTRAN_EMIT_ARRAYSTATEMENTS_H

#include "Compiler/Fortran/Syntax/Program.h"

namespace shingle::compiler::fortran {

/// The elements from one offset to another, both counted from 0.
struct Offsets {
  std::string From = {}, To = {};
  /// A variable that may hold the target's lower bound. gfortran takes two
  /// calls of `lbound` for different values, and would copy `a` in `a = 2 * a`.
  std::string Spare = {};
};
/// By dimension, from 0. The others stay whole.
using Box = std::map<int, Offsets>;

struct CutAssignment {
  std::string Text;
  /// The greatest offset in the first dimension that is cut, as an integer
  /// expression.
  std::string LastOffset;
  /// What each Spare that Text uses must be set to.
  std::map<std::string, std::string> Spares;
};

/// Nothing if some operand cannot be narrowed.
std::optional<CutAssignment> cut(const Assignment &Whole, const Box &Kept);

} // namespace shingle::compiler::fortran

#endif
