/// \file
/// The layout of gfortran's array descriptor, on which lowering and the printer
/// must agree. Element (i, j) is
///
///     ((i - lower 0) * stride 0 + (j - lower 1) * stride 1) * span
///
/// bytes from the first. Only a pointer's span may differ from the size of an
/// element, so only its record lists that field. A scalar that is allocatable,
/// a pointer or polymorphic has a descriptor of no dimensions.
#ifndef SHINGLE_COMPILER_TERMS_FORTRANDESCRIPTOR_H
#define SHINGLE_COMPILER_TERMS_FORTRANDESCRIPTOR_H

#include "Compiler/IR/Entities.h"

#include <algorithm>

namespace shingle::compiler::descriptor {

/// In bytes.
constexpr int64_t FirstAt = 0, SpanAt = 32, DimensionsAt = 40, WordBytes = 8;
/// Of a polymorphic scalar: the pointer to the table of its dynamic type.
constexpr int64_t TableAt = 8;

/// The words of each dimension.
enum Word { Stride, Lower, Upper, Words };

/// \p Dimension counts from 0.
constexpr int64_t offsetOf(int64_t Dimension, Word Wanted) {
  return DimensionsAt + (Dimension * Words + Wanted) * WordBytes;
}

/// Null if the descriptor's type \p Ty lists no field there.
inline const ir::Field *fieldAt(const ir::Type *Ty, int64_t Offset) {
  const auto &Fields = Ty->Layout->Fields;
  const auto Found = std::ranges::find(Fields, Offset, &ir::Field::Offset);
  return Found == Fields.end() ? nullptr : *Found;
}

} // namespace shingle::compiler::descriptor

#endif
