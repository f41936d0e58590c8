// Finds when the work first and last touches each of many intervals.
#include "Runtime/Schedule/IntervalIndex.h"
#include "Runtime/Schedule/Work.h"

namespace shingle::runtime {
namespace {

using Verdict = IntervalIndex::Verdict;

/// The two directions of search. `bound` is the best that a footprint can give.
struct Latest {
  static constexpr Step Untouched = -1;
  static Step bound(const Footprint &F) { return F.Steps.End - 1; }
  static bool beats(Step A, Step B) { return A > B; }
  static auto touch(const Footprint &F, Interval I) { return lastTouch(F, I); }
};

struct Earliest {
  static constexpr Step Untouched = Never;
  static Step bound(const Footprint &F) { return F.Steps.Begin; }
  static bool beats(Step A, Step B) { return A < B; }
  static auto touch(const Footprint &F, Interval I) { return firstTouch(F, I); }
};

/// For one interval, which needs no index.
template <class Goal>
Step touchOne(const Work &W, Interval Memory, Touch Kind, Interval Span) {
  Step Best = Goal::Untouched;
  if (Memory.empty())
    return Best;
  for (const Access &A : W.Accesses) {
    if ((!A.Writes && Kind != Touch::Any) || !A.Where.memory().overlaps(Memory))
      continue;
    const Footprint F = A.Where.during(Span);
    if (F.Steps.empty() || !Goal::beats(Goal::bound(F), Best))
      continue;
    if (const auto Found = Goal::touch(F, Memory);
        Found && Goal::beats(*Found, Best))
      Best = *Found;
  }
  return Best;
}

/// Takes the most promising footprints first, so that an interval leaves the
/// index once no other can change its answer.
template <class Goal>
std::vector<Step> touches(const Work &W, std::span<const Interval> Memory,
                          Touch Kind, Interval Span) {
  if (Memory.size() == 1)
    return {touchOne<Goal>(W, Memory[0], Kind, Span)};
  Interval Everything;
  for (Interval I : Memory)
    Everything = hull(Everything, I);
  std::vector<Step> Steps(Memory.size(), Goal::Untouched);
  if (Everything.empty())
    return Steps;
  std::vector<Footprint> Relevant;
  for (const Access &A : W.Accesses)
    if (A.Writes || Kind == Touch::Any)
      if (Footprint F = A.Where.during(Span); F.memory().overlaps(Everything))
        Relevant.push_back(F);
  if (Relevant.empty())
    return Steps;
  std::ranges::sort(Relevant, Goal::beats, Goal::bound);

  IntervalIndex Index(Memory);
  // Many sparse footprints over the same intervals would be quadratic. Past
  // this budget, a footprint counts as touching all of its hull.
  int64_t Budget = 64 * static_cast<int64_t>(Relevant.size() + Memory.size());
  for (const Footprint &F : Relevant) {
    const Step Bound = Goal::bound(F);
    Index.visit(F.memory(), [&](size_t I) {
      if (Goal::beats(Bound, Steps[I])) {
        const auto Found = --Budget < 0 ? Bound : Goal::touch(F, Memory[I]);
        if (Found && Goal::beats(*Found, Steps[I]))
          Steps[I] = *Found;
      }
      return Goal::beats(Bound, Steps[I]) ? Verdict::Keep : Verdict::Remove;
    });
  }
  return Steps;
}

} // namespace

std::vector<Step> firstTouches(const Work &W, std::span<const Interval> Memory,
                               Touch Kind, Interval Span) {
  return touches<Earliest>(W, Memory, Kind, Span);
}

std::vector<Step> lastTouches(const Work &W, std::span<const Interval> Memory,
                              Touch Kind, Interval Span) {
  return touches<Latest>(W, Memory, Kind, Span);
}

Step firstTouch(const Work &W, Interval Memory, Touch Kind, Interval Span) {
  return touchOne<Earliest>(W, Memory, Kind, Span);
}

bool mayTouch(std::span<const Footprint> Footprints,
              std::span<const Interval> Memory) {
  if (Memory.empty())
    return false;
  if (std::min(Footprints.size(), Memory.size()) <= 2)
    return std::ranges::any_of(Footprints, [&](const Footprint &F) {
      const Interval Hull = F.memory();
      return std::ranges::any_of(Memory, [&](Interval I) {
        return Hull.overlaps(I) && lastTouch(F, I);
      });
    });

  IntervalIndex Index(Memory);
  return std::ranges::any_of(Footprints, [&](const Footprint &F) {
    return Index.visit(F.memory(), [&](size_t I) {
      return lastTouch(F, Memory[I]) ? Verdict::Stop : Verdict::Keep;
    });
  });
}

} // namespace shingle::runtime
