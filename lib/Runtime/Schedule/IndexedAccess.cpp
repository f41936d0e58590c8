// Reads indices from the program's memory, and turns them into addresses.
#include "Runtime/Schedule/IndexedAccess.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace shingle::runtime {
namespace {

using Operation = IndexedAccess::Operation;

template <class Integer> Integer indexAt(int64_t Address) {
  Integer Index = 0;
  std::memcpy(&Index, std::bit_cast<const void *>(Address), sizeof Index);
  return Index;
}

/// Calls \p Act with a value of the type that the indices of \p A have.
template <class Action> void withIndexType(const IndexedAccess &A, Action Act) {
  if (A.Size == 1)
    return A.Signed ? Act(int8_t{0}) : Act(uint8_t{0});
  if (A.Size == 2)
    return A.Signed ? Act(int16_t{0}) : Act(uint16_t{0});
  if (A.Size == 4)
    return A.Signed ? Act(int32_t{0}) : Act(uint32_t{0});
  Act(int64_t{0});
}

/// Visits each run of adjoining indices, with its step. \p Steps may shrink
/// meanwhile. With \p Joined, a run may go on through later steps.
template <class Visitor>
void forEachRun(const IndexedAccess &A, const Interval &Steps, bool Joined,
                Visitor Visit) {
  const auto EndOf = [](const IndexList &List) { return List.Steps.End; };
  for (auto List = std::ranges::upper_bound(A.Lists, Steps.Begin, {}, EndOf);
       List != A.Lists.end() && List->Steps.Begin < Steps.End; ++List) {
    const auto &[Outer, Inner] = List->Repeats;
    const auto End = [&] { return std::min(Steps.End, List->Steps.End); };
    const Step First = std::max(Steps.Begin, List->Steps.Begin);
    const Step Together = Joined && List->Advance == List->Width
                              ? std::max<Step>(End() - First, 1)
                              : 1;
    for (Step Now = First; Now < End(); Now += Together)
      for (int64_t I = 0; I < Outer.Count; ++I)
        for (int64_t J = 0; J < Inner.Count; ++J) {
          const int64_t Begin = List->Base +
                                (Now - List->Steps.Begin) * List->Advance +
                                I * Outer.Stride + J * Inner.Stride;
          Visit(Now, Interval{Begin, Begin + List->Width * Together});
        }
  }
}

Bounds applied(Operation What, Bounds Sum, int64_t Operand) {
  const bool One = Sum.Low == Sum.High;
  switch (What) {
  case Operation::None:
    break;
  case Operation::Quotient:
    return {Sum.Low / Operand - (Sum.Low % Operand < 0), Sum.High / Operand};
  case Operation::Remainder:
    return One ? Bounds{Sum.Low % Operand, Sum.Low % Operand}
               : Bounds{std::clamp<int64_t>(Sum.Low, 1 - Operand, 0),
                        std::clamp<int64_t>(Sum.High, 0, Operand - 1)};
  case Operation::Mask:
    return One ? Bounds{Sum.Low & Operand, Sum.Low & Operand}
               : Bounds{0, Operand};
  }
  return Sum;
}

/// The hull of where \p Indices move \p Origin to.
Interval displaced(const IndexedAccess &A, Interval Origin, Bounds Indices) {
  Bounds By;
  if (__builtin_add_overflow(Indices.Low, A.Bias, &By.Low) ||
      __builtin_add_overflow(Indices.High, A.Bias, &By.High))
    return AllMemory;
  By = applied(A.Applies, By, A.Operand);
  if (__builtin_mul_overflow(By.Low, A.Scale, &By.Low) ||
      __builtin_mul_overflow(By.High, A.Scale, &By.High))
    return AllMemory;
  const auto [Least, Most] = std::minmax(By.Low, By.High);
  return Least < -Horizon || Most > Horizon
             ? AllMemory
             : Interval{Origin.Begin + Least, Origin.End + Most};
}

} // namespace

IndexedAccess::Survey IndexedAccess::survey(Interval Steps) const {
  Survey Found;
  const Footprint Present = Origin.during(Steps);
  if (Present.Steps.empty())
    return Found;
  withIndexType(*this, [&]<class Integer>(Integer) {
    Integer Low = std::numeric_limits<Integer>::max(),
            High = std::numeric_limits<Integer>::min();
    forEachRun(*this, Present.Steps, /*Joined=*/true, [&](Step, Interval Run) {
      Found.Indices = hull(Found.Indices, Run);
      Integer Least = Low, Most = High;
      for (int64_t I = 0, Count = Run.size() / Size; I < Count; ++I) {
        const auto Index =
            indexAt<Integer>(Run.Begin + I * int64_t{sizeof(Integer)});
        Least = std::min(Least, Index);
        Most = std::max(Most, Index);
      }
      Low = Least;
      High = Most;
    });
    if (Found.Indices.empty())
      return;
    const Bounds Taken = {Low, High};
    Found.Touched = displaced(*this, Present.memory(), Taken);
    Found.Wraps = Taken.Low < Allowed.Low || Taken.High > Allowed.High;
  });
  return Found;
}

void IndexedAccess::forEachTouch(
    Interval Steps, const std::vector<Interval> &Watched,
    const std::function<bool(Step, Interval)> &Visit) const {
  Steps = Origin.during(Steps).Steps;
  if (Steps.empty())
    return;
  const Interval First = Origin.during({Steps.Begin, Steps.Begin + 1}).memory();
  withIndexType(*this, [&]<class Integer>(Integer) {
    forEachRun(*this, Steps, /*Joined=*/false, [&](Step Now, Interval Run) {
      const int64_t Moved = (Now - Steps.Begin) * Origin.Advance;
      for (int64_t At = Run.Begin;
           At < Run.End && Now < Steps.End && !Watched.empty(); At += Size) {
        const auto Index = indexAt<Integer>(At);
        const Interval Touched = displaced(
            *this, {First.Begin + Moved, First.End + Moved}, {Index, Index});
        const auto Next = std::ranges::upper_bound(Watched, Touched.Begin, {},
                                                   &Interval::End);
        if (Next != Watched.end() && Next->overlaps(Touched) &&
            !Visit(Now, Touched))
          Steps.End = Now;
      }
    });
  });
}

void coalesce(std::vector<Interval> &Memory) {
  std::erase_if(Memory, [](Interval Each) { return Each.empty(); });
  std::ranges::sort(Memory, {}, &Interval::Begin);
  size_t Kept = 0;
  for (const Interval Each : Memory)
    if (Kept > 0 && Each.Begin <= Memory[Kept - 1].End)
      Memory[Kept - 1] = hull(Memory[Kept - 1], Each);
    else
      Memory[Kept++] = Each;
  Memory.resize(Kept);
}

} // namespace shingle::runtime
