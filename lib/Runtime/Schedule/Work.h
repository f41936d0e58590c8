// The work beside a site's calls, as a timeline of memory accesses, and the
// questions that a stream asks of it. All take near-linear time.
//
//   steps:  0 .. statements | iterations, in running order | statements ..
#ifndef SHINGLE_RUNTIME_SCHEDULE_WORK_H
#define SHINGLE_RUNTIME_SCHEDULE_WORK_H

#include "Runtime/Schedule/IndexedAccess.h"

#include <vector>

namespace shingle::runtime {

struct Access {
  Footprint Where;
  bool Writes = false;
  int Loop = -1; ///< Which of the fused loops, or -1 in a statement.
  /// It meets itself only within one iteration of the loops around its own.
  bool Accumulates = false;

  bool operator==(const Access &) const = default;
};

/// One loop of the group. The flags are those of shingle_loop.
struct LoopPart {
  int64_t Trips = 0;
  bool Threaded = false, Reorderable = false, Independent = false,
       LastStaysLast = false, Fused = false, Nested = false,
       Proportional = false;
  /// Its iterations in each step. Trips then counts those steps.
  int64_t Pace = 1;

  bool operator==(const LoopPart &) const = default;
};

/// A permutation of the loop: runs of iterations, in running order.
using Order = std::vector<Interval>;

struct Work {
  std::vector<Access> Accesses;
  /// Only StripInspector knows where these lead. The questions below leave them
  /// out, except that they keep the loop in order.
  std::vector<IndexedAccess> Indexed;
  /// Memory that subscripts, bounds and arguments were loaded from. The
  /// description holds only if nothing changes it.
  std::vector<Footprint> Invariants;
  std::vector<Interval> Variables; ///< Assigned by name.
  /// See shingle_private and shingle_carries.
  std::vector<Footprint> Private;
  std::vector<Interval> Carried;
  std::vector<LoopPart> Loops;
  Interval LoopSteps = {1, 1};
  /// The order in which the loop runs. Empty for its own order.
  Order Runs;
  int64_t Chunk = 1;  ///< Strips are multiples of this many iterations.
  Interval FileSteps; ///< From the first step that may use a file to the last.
  int StatementsBeforeLoop = 0;
  /// What the accesses leave out; see shingle_unlisted.
  bool OtherAllocations = false, PrivateState = false;
  /// The run-time check that failed, if one did. Nothing here can then be
  /// trusted, and the calls complete where they stand.
  const char *Doubt = nullptr;

  Step stepOfStatement(int Number) const {
    return Number < StatementsBeforeLoop
               ? Number
               : LoopSteps.End + (Number - StatementsBeforeLoop);
  }

  bool operator==(const Work &) const = default;
};

enum class Touch { Any, Write };
constexpr Interval Always = {0, Never};

/// For each interval, the first step in \p Span that may touch it, or Never.
std::vector<Step> firstTouches(const Work &W, std::span<const Interval> Memory,
                               Touch Kind, Interval Span = Always);

Step firstTouch(const Work &W, Interval Memory, Touch Kind, Interval Span);

/// For each interval, the last step in \p Span that may touch it, or -1.
std::vector<Step> lastTouches(const Work &W, std::span<const Interval> Memory,
                              Touch Kind, Interval Span = Always);

/// Whether any footprint may touch any of \p Memory.
bool mayTouch(std::span<const Footprint> Footprints,
              std::span<const Interval> Memory);

/// Whether the work may write its own variables, or any of its \p Invariants.
bool mayWriteInvariants(const Work &W, std::span<const Footprint> Invariants);

/// Whether the iterations of the work's one loop may run in any order.
bool mayReorder(const Work &W);

/// Whether the loops may advance together, strip by strip: the legality test
/// of loop fusion, and of interchange for a nested loop.
bool mayCut(const Work &W);

/// Gives proportional loops one trip count, by making a step of several of
/// their iterations. For 6 and 4 trips, there are 2 steps of 3 and of 2.
void equalizeTrips(Work &W);

/// Runs first the iterations that are in none of \p Waiting. For 10 trips and
/// waiting iterations 0 and 9, that is 1..8, then 0, then 9.
Order interiorFirst(int64_t Trips, std::vector<Interval> Waiting);

/// Starts at \p First and wraps around.
Order rotated(int64_t Trips, int64_t First);

/// Adopts \p Wanted if the loop allows it: sets `Runs`, and moves the accesses
/// to their new steps. Returns whether it did.
bool reorder(Work &W, Order Wanted);

} // namespace shingle::runtime

#endif
