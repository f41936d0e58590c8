// An access whose address comes from an index in memory, as in `count[key[i]]`
// or `row[i][0]`. The indices may have yet to arrive when the work is
// described. So the description says where they are, and they are read just
// before the steps that use them.
#ifndef SHINGLE_RUNTIME_SCHEDULE_INDEXEDACCESS_H
#define SHINGLE_RUNTIME_SCHEDULE_INDEXEDACCESS_H

#include "Runtime/Schedule/Footprint.h"

#include <functional>
#include <vector>

namespace shingle::runtime {

constexpr Interval AllMemory = {-Horizon, Horizon};

/// The integers from Low to High. By default there are none.
struct Bounds {
  int64_t Low = INT64_MAX, High = INT64_MIN;

  bool operator==(const Bounds &) const = default;
};

/// Step `Steps.Begin + k` loads `Width` bytes of indices from `Base + k *
/// Advance`, and from every sum of that with multiples of the strides. Unlike a
/// footprint this is exact, and so it is safe to read.
struct IndexList {
  int64_t Base = 0, Width = 0, Advance = 0;
  Interval Steps;
  std::array<Repeat, 2> Repeats = {};

  bool operator==(const IndexList &) const = default;
};

/// For each index that it loads, a step may touch what it does of `Origin`,
/// moved on by `Scale * (index + Bias)` bytes. An Operation applies to that
/// sum.
struct IndexedAccess {
  /// In the order of shingle.h. A quotient may be rounded down or towards zero.
  enum class Operation { None, Quotient, Remainder, Mask };

  Footprint Origin;
  bool Writes = false;
  int64_t Scale = 0, Bias = 0;
  Operation Applies = Operation::None;
  int64_t Operand = 0;
  /// For any other index, the program's arithmetic wraps around.
  Bounds Allowed = {INT64_MIN, INT64_MAX};
  /// Of an index: 1, 2, 4 or 8.
  int64_t Size = 0;
  bool Signed = false;
  /// In the order of their last steps.
  std::vector<IndexList> Lists = {};

  bool operator==(const IndexedAccess &) const = default;

  // These read the indices of some steps, which must be in place.

  struct Survey {
    /// The hulls of the indices, and of what they lead to.
    Interval Indices, Touched;
    bool Wraps = false;
  };
  /// Takes one pass over the indices, which vectorises.
  Survey survey(Interval Steps) const;

  /// Visits each touch that overlaps one of \p Watched, which are sorted and
  /// apart. \p Visit may change those. If it gives false, no touch from that
  /// step on is visited.
  void forEachTouch(Interval Steps, const std::vector<Interval> &Watched,
                    const std::function<bool(Step, Interval)> &Visit) const;
};

/// Sorts \p Memory, and joins the intervals that overlap or adjoin.
void coalesce(std::vector<Interval> &Memory);

} // namespace shingle::runtime

#endif
