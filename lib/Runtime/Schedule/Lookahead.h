// Whether the head and the calls of one round may run before the tail of the
// round before it. The work of a loop of rounds has one fused loop for each
// stretch of the head, and then one for the tail.
#ifndef SHINGLE_RUNTIME_SCHEDULE_LOOKAHEAD_H
#define SHINGLE_RUNTIME_SCHEDULE_LOOKAHEAD_H

#include "Runtime/Schedule/Work.h"

namespace shingle::runtime {

/// The memory of one call of a round. None of it has gaps.
struct RoundMemory {
  /// The stretches of the head from this one on come after the call.
  int Before;
  std::vector<Interval> Sent, Received;
};

/// For the round at step \p Ahead, which makes \p Calls. These would work on
/// copies, and what they receive would be delivered after the earlier tail.
///
/// Gives nothing if a dependence forbids it. The head may overwrite what that
/// tail reads only within the buffers of the \p Earlier round, which are sure
/// to exist. The result lists those that must then be saved for the tail.
std::optional<std::vector<Interval>>
planLookahead(const Work &W, Step Ahead, std::span<const RoundMemory> Calls,
              std::span<const RoundMemory> Earlier);

} // namespace shingle::runtime

#endif
