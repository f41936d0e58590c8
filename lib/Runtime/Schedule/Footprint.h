// Footprints say which bytes the work may touch, and when. The questions here
// are answered by division, in time that does not depend on the counts.
#ifndef SHINGLE_RUNTIME_SCHEDULE_FOOTPRINT_H
#define SHINGLE_RUNTIME_SCHEDULE_FOOTPRINT_H

#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>

namespace shingle::runtime {

/// A moment in the work: one statement part, or one iteration of its loop.
using Step = int64_t;
constexpr Step Never = std::numeric_limits<Step>::max();

/// The half-open interval [Begin, End) of addresses, steps or iterations.
struct Interval {
  int64_t Begin = 0, End = 0;

  bool empty() const { return Begin >= End; }
  int64_t size() const { return End - Begin; }
  bool overlaps(Interval Other) const {
    return Begin < Other.End && Other.Begin < End && !empty() && !Other.empty();
  }
  bool operator==(const Interval &) const = default;
};

/// The smallest interval that holds both.
Interval hull(Interval A, Interval B);

/// Addresses and steps stay below this, so that sums of a few cannot overflow.
constexpr int64_t Horizon = int64_t{1} << 58;

struct Repeat {
  int64_t Count = 1, Stride = 0;

  bool operator==(const Repeat &) const = default;
};

/// Step `Steps.Begin + k` may touch `Width` bytes at `Base + k * Advance`, and
/// at every sum of that with multiples of the repeats' strides.
struct Footprint {
  int64_t Base = 0, Width = 0, Advance = 0;
  Interval Steps;
  std::array<Repeat, 4> Repeats = {}; ///< No stride is negative.

  /// Takes any terms for which width, steps and counts are positive. Gives
  /// nothing if they reach past the Horizon. May cover more than was asked.
  static std::optional<Footprint> make(int64_t Base, int64_t Width,
                                       int64_t Advance, Interval Steps,
                                       std::span<const Repeat> Repeats = {});

  Interval memory() const;

  /// The part that falls within \p Span. Its steps may be empty.
  Footprint during(Interval Span) const;

  bool operator==(const Footprint &) const = default;
};

/// The first step that may touch \p Memory. May answer too early, never late.
std::optional<Step> firstTouch(const Footprint &F, Interval Memory);

/// The last step that may touch \p Memory. May answer too late, never early.
std::optional<Step> lastTouch(const Footprint &F, Interval Memory);

/// The end of a run of \p F's bytes that holds \p Address, or \p Address if
/// none does. It is exact, and so may take time where strides interleave.
int64_t coveredUntil(const Footprint &F, int64_t Address);

/// Whether the two may share a byte.
bool mayMeet(const Footprint &A, const Footprint &B);

/// Whether some step of \p A may share a byte with an earlier step of \p B.
bool mayMeetEarlier(const Footprint &A, const Footprint &B);

} // namespace shingle::runtime

#endif
