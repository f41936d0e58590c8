// Tests the hull of a strip's accesses first, and single ones only if that
// meets something.
#include "Runtime/Execution/StripInspector.h"

#include "Runtime/Stream/StreamSet.h"

#include <algorithm>

namespace shingle::runtime {

void StripInspector::listConflicts(Interval Memory, bool Writes,
                                   std::vector<Interval> &Into) const {
  Into.clear();
  Streams.forEachOf(
      W, [&](const Stream &S) { S.listConflicts(Memory, Writes, Into); });
  coalesce(Into);
}

void StripInspector::resolveConflicts(Interval Memory, bool Writes, Step Now) {
  Streams.forEachOf(
      W, [&](Stream &S) { S.resolveConflicts(Memory, Writes, Now); });
}

/// Whether the steps load the indices that were surveyed, and leave alone all
/// that the description was computed from.
bool StripInspector::keepsDescription(Interval Steps,
                                      const Surveys &Found) const {
  std::vector<Interval> Fixed = W.Variables;
  for (const IndexedAccess::Survey &Each : Found) {
    const auto Meets = [&](Interval Memory) {
      return Memory.overlaps(Each.Indices);
    };
    if (Each.Wraps || std::ranges::any_of(W.Variables, Meets) ||
        firstTouch(W, Each.Indices, Touch::Write, Steps) != Never)
      return false;
    Fixed.push_back(Each.Indices);
  }
  bool Keeps = true;
  for (size_t I = 0; I < Found.size() && Keeps; ++I) {
    if (!W.Indexed[I].Writes || Found[I].Touched.empty())
      continue;
    std::vector<Interval> Watched = Fixed;
    for (const Footprint &Each : W.Invariants)
      Watched.push_back(Each.memory());
    std::erase_if(Watched, [&](Interval Each) {
      return !Each.overlaps(Found[I].Touched);
    });
    coalesce(Watched);
    if (!Watched.empty())
      W.Indexed[I].forEachTouch(Steps, Watched,
                                [&](Step, Interval) { return Keeps = false; });
  }
  return Keeps;
}

std::optional<Step> StripInspector::admit(Interval Steps, Step Unit) {
  Surveys Found;
  for (const IndexedAccess &Each : W.Indexed)
    Found.push_back(Each.survey(Steps));
  if (!keepsDescription(Steps, Found)) {
    resolveConflicts(AllMemory, /*Writes=*/true, Steps.Begin);
    Streams.forEachOf(W, [](Stream &S) { S.completeThrough(Never); });
    return std::nullopt;
  }
  std::vector<Interval> Awaited;
  for (size_t I = 0; I < Found.size(); ++I) {
    const IndexedAccess &Each = W.Indexed[I];
    listConflicts(Found[I].Touched, Each.Writes, Awaited);
    if (Awaited.empty())
      continue;
    Each.forEachTouch(Steps, Awaited, [&](Step When, Interval Memory) {
      if (const Step Clear = (When - Steps.Begin) / Unit * Unit; Clear > 0) {
        Steps.End = std::min(Steps.End, Steps.Begin + Clear);
        return false;
      }
      resolveConflicts(Memory, Each.Writes, Steps.Begin);
      listConflicts(Found[I].Touched, Each.Writes, Awaited);
      return true;
    });
  }
  return Steps.End;
}

void StripInspector::record(Interval Steps) {
  Touched.clear();
  Written.clear();
  for (const IndexedAccess &Each : W.Indexed)
    Each.forEachTouch(Steps, {AllMemory}, [&](Step, Interval Memory) {
      Touched.push_back(Memory);
      if (Each.Writes)
        Written.push_back(Memory);
      return true;
    });
  coalesce(Touched);
  coalesce(Written);
}

int64_t StripInspector::coveredUntil(int64_t Address, bool Writes) const {
  const std::vector<Interval> &Listed = Writes ? Written : Touched;
  const auto Next =
      std::ranges::upper_bound(Listed, Address, {}, &Interval::End);
  return Next != Listed.end() && Next->Begin <= Address ? Next->End : Address;
}

} // namespace shingle::runtime
