/// \file
/// gfortran vectorises `sin`, `exp`, `**` and their kin through the C library's
/// vector functions, even without `-ffast-math`. Those round otherwise than the
/// scalar ones, which take a loop's last few iterations. So to cut such a loop
/// elsewhere changes the last bits of some results.
#ifndef SHINGLE_COMPILER_FORTRAN_EMIT_VECTORMATH_H
#define SHINGLE_COMPILER_FORTRAN_EMIT_VECTORMATH_H

#include <string>

namespace shingle::compiler::ir {
struct Node;
} // namespace shingle::compiler::ir

namespace shingle::compiler::fortran {

class Lowering;

/// The loops that the compiler's flags let it treat so.
enum class VectorMath { Nowhere, WithConstantBounds, Anywhere };

/// The function that \p Loop itself may be vectorised with, or an empty string.
std::string vectorFunctionOf(const ir::Node *Loop, VectorMath Allowed,
                             const Lowering &Lowered);

} // namespace shingle::compiler::fortran

#endif
