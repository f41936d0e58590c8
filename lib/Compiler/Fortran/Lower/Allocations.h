/// \file
/// What sets a descriptor: `allocate`, `deallocate`, `nullify` and `=>`.
#ifndef SHINGLE_COMPILER_FORTRAN_LOWER_ALLOCATIONS_H
#define SHINGLE_COMPILER_FORTRAN_LOWER_ALLOCATIONS_H

#include "Context.h"

namespace shingle::compiler::fortran {

// Each of these gives the value of a descriptor of type \p Ty.

Node unallocated(Context &C, const ir::Type *Ty);
Node allocated(Context &C, const ir::Type *Ty, const ir::Nodes &Lowers,
               const ir::Nodes &Extents);
/// \p Bounds are those of a pointer assignment, if it has any.
Node pointingAt(Context &C, const ir::Type *Ty, const Expr *Target,
                const std::vector<Dimension> &Bounds);

Node lowerAllocation(Context &C, const Allocation &Written);
Node lowerPointerAssignment(Context &C, const PointerAssignment &Written);

} // namespace shingle::compiler::fortran

#endif
