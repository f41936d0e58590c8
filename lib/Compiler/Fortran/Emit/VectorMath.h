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

/// What the compiler's flags let it do.
struct VectorMath {
  /// The loops that it may treat so. Each kind takes in those before it.
  enum class Loops { None, WithDirective, WithConstantBounds, All };

  Loops In = Loops::None;
  /// `!$omp simd` is such a directive, as `!GCC$ vector` always is.
  bool ObeysSimd = false;
  /// It may inline a procedure of another file, which may hold any function.
  bool InlinesAcrossFiles = false;
};

/// The function that \p Loop itself may be vectorised with, or an empty string.
std::string vectorFunctionOf(const ir::Node *Loop, const VectorMath &Allowed,
                             const Lowering &Lowered);

} // namespace shingle::compiler::fortran

#endif
