/// \file
/// MPI's calls and constants as C has them, whichever binding the source uses.
#ifndef SHINGLE_COMPILER_FORTRAN_LOWER_MPI_H
#define SHINGLE_COMPILER_FORTRAN_LOWER_MPI_H

#include "Context.h"

namespace shingle::compiler::fortran {

// Each of these gives null for what is not of MPI.

/// `call MPI_Send(..., ierror)` becomes `ierror = MPI_Send(...)`.
Node lowerMpiCall(Context &C, const Call &Made, const ir::Type *Result);
/// A named integer, such as `MPI_PROC_NULL`.
Node lowerMpiConstant(Context &C, const Expr *E);
/// The address that `MPI_IN_PLACE` or the like stands for.
Node lowerSentinel(Context &C, const Expr *E);

/// A count, a rank, a tag or a handle, as an integer.
Node lowerMpiInteger(Context &C, const Expr *Actual);
/// What follows a handle of `mpi_f08` to make an integer of it. Empty for an
/// integer.
std::string toInteger(const Expr *Handle);

} // namespace shingle::compiler::fortran

#endif
