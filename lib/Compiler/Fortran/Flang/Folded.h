/// \file
/// Reads the bounds of declarations and the values of named constants. Flang
/// keeps those only in its folded form, which has no place in the source.
#ifndef SHINGLE_COMPILER_FORTRAN_FLANG_FOLDED_H
#define SHINGLE_COMPILER_FORTRAN_FLANG_FOLDED_H

#include "Compiler/Fortran/Flang/Entities.h"

namespace shingle::compiler::fortran {

const Expr *readFolded(Entities &Known, const semantics::SomeExpr &Folded);
const Expr *readFolded(Entities &Known,
                       const semantics::SubscriptIntExpr &Folded);

/// The value of a scalar integer or logical constant.
std::optional<int64_t> constantOf(const semantics::SomeExpr &Folded);

} // namespace shingle::compiler::fortran

#endif
