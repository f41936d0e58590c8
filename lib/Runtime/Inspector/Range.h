// The values of an inspector: strided intervals of 64-bit integers.
#ifndef SHINGLE_RUNTIME_INSPECTOR_RANGE_H
#define SHINGLE_RUNTIME_INSPECTOR_RANGE_H

#include "Shared/InspectorCode.h"

#include <algorithm>
#include <cstdint>
#include <utility>

namespace shingle::runtime::exchange {

/// Some value from Low to High. By default, any.
struct Range {
  int64_t Low = INT64_MIN, High = INT64_MAX;
  /// If this is positive the range is *dense*: it holds only every Stride'th
  /// value, and the program takes each of them, as it does a loop's counter.
  /// Memory at a dense address is therefore safe to read.
  int64_t Stride = 0;
  /// If this is positive, it numbers a load at a dense address, and the value
  /// is one of the entries loaded, times a positive constant, plus a constant.
  size_t Table = 0;

  static constexpr Range of(int64_t Value) { return {Value, Value}; }
  /// The \p Count values from \p First on.
  static Range sweep(int64_t First, int64_t Step, int64_t Count);

  bool known() const { return Low == High; }
  bool is(int64_t Value) const { return Low == Value && High == Value; }
  bool mayBe(int64_t Value) const { return Low <= Value && Value <= High; }
  bool any() const { return Low == INT64_MIN && High == INT64_MAX; }
  /// Whether it holds nothing that the program does not take.
  bool exact() const { return known() || Stride > 0; }
  /// For an exact one.
  int64_t count() const {
    const uint64_t Span = static_cast<uint64_t>(High) - Low;
    return known() ? 1 : static_cast<int64_t>(Span / Stride + 1);
  }
  bool operator==(const Range &) const = default;
};

inline Range join(const Range &A, const Range &B) {
  return A == B ? A : Range{std::min(A.Low, B.Low), std::max(A.High, B.High)};
}

/// Known values wrap round, and others that may do so become any.
inline Range operator+(const Range &A, const Range &B) {
  Range Sum = A.known() ? B : B.known() ? A : Range();
  const bool Below = __builtin_add_overflow(A.Low, B.Low, &Sum.Low),
             Above = __builtin_add_overflow(A.High, B.High, &Sum.High);
  return (Below || Above) && !(A.known() && B.known()) ? Range() : Sum;
}
Range multiplyRanges(const Range &A, const Range &B);
inline Range operator*(const Range &A, const Range &B) {
  if (A.known() && B.known())
    return Range::of(static_cast<int64_t>(static_cast<uint64_t>(A.Low) *
                                          static_cast<uint64_t>(B.Low)));
  // Most are a subscript and a size.
  if (Range Scaled = A;
      B.known() && B.Low > 0 &&
      !__builtin_mul_overflow(A.Low, B.Low, &Scaled.Low) &&
      !__builtin_mul_overflow(A.High, B.Low, &Scaled.High) &&
      !__builtin_mul_overflow(A.Stride, B.Low, &Scaled.Stride))
    return Scaled;
  return multiplyRanges(A, B);
}
inline Range operator-(const Range &A, const Range &B) {
  return A + B * Range::of(-1);
}

/// Any binary instruction from Divide to Maximum.
Range apply(inspector::Op Code, bool Unsigned, const Range &A, const Range &B);

/// \p Value as an integer of so many \p Bits holds it.
Range wrap(const Range &Value, int64_t Bits, bool Signed);

} // namespace shingle::runtime::exchange

#endif
