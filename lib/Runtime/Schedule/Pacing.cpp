// Strip-mines each fused loop by its own factor, so that all take equally many
// steps. The tests of dependences then apply to those steps as to iterations.
#include "Runtime/Schedule/Work.h"

#include <algorithm>
#include <numeric>

namespace shingle::runtime {

/// Adds to \p Into what \p Made touches in steps of \p Pace iterations, which
/// begin at \p First. It may begin and end in the middle of one.
static void regroup(const Access &Made, Step First, int64_t Pace,
                    std::vector<Access> &Into) {
  for (Interval Left = Made.Where.Steps; !Left.empty();) {
    const int64_t Passed = Left.Begin - First,
                  Length = std::min(Pace - Passed % Pace, Left.size()),
                  Steps = Length == Pace ? Left.size() / Pace : 1;
    const Footprint Part = Made.Where.during(Left);
    std::array<Repeat, 5> Repeats = {Repeat{Length, Part.Advance}};
    std::ranges::copy(Part.Repeats, Repeats.begin() + 1);
    const Step Begin = First + Passed / Pace;
    Into.push_back(Made);
    // It covers the same bytes as before, so it stays within the horizon.
    Into.back().Where =
        Footprint::make(Part.Base, Part.Width, Part.Advance * Length,
                        {Begin, Begin + Steps}, Repeats)
            .value();
    Left.Begin += Steps * Length;
  }
}

void equalizeTrips(Work &W) {
  int64_t Steps = 0;
  for (const LoopPart &Each : W.Loops) {
    if (!Each.Proportional || Each.Trips == 0)
      return;
    Steps = std::gcd(Steps, Each.Trips);
  }
  const Interval Old = W.LoopSteps;
  if (Steps < 2 || Steps == Old.size() || !W.Indexed.empty())
    return;
  for (LoopPart &Each : W.Loops) {
    Each.Pace = Each.Trips / Steps;
    Each.Trips = Steps;
  }
  W.LoopSteps.End = Old.Begin + Steps;
  // For steps that are no one loop's, it is safe to cover all of the loops'.
  const auto Moved = [&](Interval Span) -> Interval {
    const Step Shift = W.LoopSteps.End - Old.End;
    return {Span.Begin < Old.End ? std::min(Span.Begin, Old.Begin)
                                 : Span.Begin + Shift,
            Span.End <= Old.Begin ? Span.End
                                  : std::max(Span.End, Old.End) + Shift};
  };
  std::vector<Access> Regrouped;
  for (const Access &Each : W.Accesses) {
    if (Each.Loop >= 0) {
      regroup(Each, Old.Begin, W.Loops[Each.Loop].Pace, Regrouped);
    } else {
      Regrouped.push_back(Each);
      Regrouped.back().Where.Steps = Moved(Each.Where.Steps);
    }
  }
  W.Accesses = std::move(Regrouped);
  if (!W.FileSteps.empty())
    W.FileSteps = Moved(W.FileSteps);
}

} // namespace shingle::runtime
