// Subscripts that hold a quotient and a remainder, as periodic and block-cyclic
// ones do. Between two wraps they are linear, so each becomes a few footprints.
#ifndef SHINGLE_RUNTIME_SCHEDULE_CYCLE_H
#define SHINGLE_RUNTIME_SCHEDULE_CYCLE_H

#include "Runtime/Schedule/Footprint.h"

#include <vector>

namespace shingle::runtime {

/// With `x = First + k * Step`, iteration `k` lies this many bytes further on:
/// `x / Period * PerQuotient + x % Period * PerRemainder`.
struct Cycle {
  int64_t First, Step, Period, PerQuotient, PerRemainder;
};

/// Iteration `Iterations.Begin + k` lies `Offset + k * Advance` bytes further
/// on, or at a sum of that with multiples of the repeats' strides.
struct Arc {
  Interval Iterations;
  int64_t Offset = 0, Advance = 0;
  std::array<Repeat, 2> Repeats = {};
};

/// Covers \p Trips iterations by a bounded number of arcs, exactly if there are
/// few wraps. Gives nothing on overflow.
std::optional<std::vector<Arc>> arcsOf(const Cycle &Turning, int64_t Trips);

} // namespace shingle::runtime

#endif
