/// \file
/// A call is one of an intrinsic, of MPI, of a library that has a model, or of
/// the program's own procedure.
#ifndef SHINGLE_COMPILER_FORTRAN_LOWER_CALLS_H
#define SHINGLE_COMPILER_FORTRAN_LOWER_CALLS_H

#include "Context.h"

namespace shingle::compiler::fortran {

/// \p Result is the expression that the call is, or null for a subroutine's.
/// The value of an array is that of any one of its elements.
Node lowerCall(Context &C, const Call &Made, const Expr *Result);

/// Null unless \p Made is of BLAS or of OpenMP.
Node modelLibrary(Context &C, const Call &Made, const ir::Type *Result);

} // namespace shingle::compiler::fortran

#endif
