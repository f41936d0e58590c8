// The dependence tests, made at run time on real addresses.
#include "Runtime/Schedule/IntervalIndex.h"
#include "Runtime/Schedule/Work.h"

namespace shingle::runtime {
namespace {

using Verdict = IntervalIndex::Verdict;

/// Whether \p Conflict holds for some write and some of \p Others. Only pairs
/// with overlapping hulls are tried, and too many of those count as a conflict.
template <class Test>
bool anyConflict(const Work &W, std::span<const Access> Others, Test Conflict) {
  std::vector<Interval> Written;
  Written.reserve(W.Accesses.size());
  for (const Access &A : W.Accesses)
    Written.push_back(A.Writes ? A.Where.memory() : Interval{});
  IntervalIndex Index(Written);
  int64_t Budget =
      (1 << 16) + 32 * static_cast<int64_t>(Written.size() + Others.size());
  return std::ranges::any_of(Others, [&](const Access &Other) {
    return Index.visit(Other.Where.memory(), [&](size_t I) {
      return --Budget < 0 || Conflict(W.Accesses[I], Other) ? Verdict::Stop
                                                            : Verdict::Keep;
    });
  });
}

bool touchesVariables(const Work &W, bool (*Counts)(const Access &)) {
  return !W.Variables.empty() &&
         std::ranges::any_of(W.Accesses, [&](const Access &A) {
           return Counts(A) &&
                  std::ranges::any_of(W.Variables, [&](Interval V) {
                    return lastTouch(A.Where, V).has_value();
                  });
         });
}

bool loopReadsVariables(const Work &W) {
  return touchesVariables(W, [](const Access &A) { return A.Loop >= 0; });
}

bool independent(const Work &W, int Loop) {
  if (!W.Indexed.empty())
    return false;
  if (W.Loops[Loop].Independent)
    return true;
  return !loopReadsVariables(W) &&
         !anyConflict(W, W.Accesses, [&](const Access &A, const Access &B) {
           return A.Loop == Loop && B.Loop == Loop &&
                  !(&A == &B && A.Accumulates) &&
                  (mayMeetEarlier(A.Where, B.Where) ||
                   mayMeetEarlier(B.Where, A.Where));
         });
}

/// Fusion runs an iteration of a later loop before the higher iterations of an
/// earlier one.
bool fusionReverses(const Access &A, const Access &B) {
  if (A.Loop < 0 || B.Loop < 0 || A.Loop == B.Loop)
    return false;
  return A.Loop < B.Loop ? mayMeetEarlier(A.Where, B.Where)
                         : mayMeetEarlier(B.Where, A.Where);
}

/// Whether all that the two may share lies in one private array.
bool meetInPrivate(const Work &W, const Access &A, const Access &B) {
  const Interval Left = A.Where.memory(), Right = B.Where.memory();
  return std::ranges::any_of(W.Private, [&](const Footprint &Array) {
    const int64_t End = std::min(Left.End, Right.End);
    for (int64_t At = std::max(Left.Begin, Right.Begin); At < End;)
      if (const int64_t Next = coveredUntil(Array, At); Next > At)
        At = Next;
      else
        return false;
    return true;
  });
}

} // namespace

bool mayWriteInvariants(const Work &W, std::span<const Footprint> Invariants) {
  if (mayTouch(Invariants, W.Variables) ||
      touchesVariables(W, [](const Access &A) { return A.Writes; }))
    return true;
  if (Invariants.empty() || W.Accesses.empty())
    return false;
  // A stencil has few of either, for which an index is not worth building.
  if (Invariants.size() * W.Accesses.size() <= 256)
    return std::ranges::any_of(W.Accesses, [&](const Access &A) {
      const Interval Written = A.Writes ? A.Where.memory() : Interval();
      return A.Writes &&
             std::ranges::any_of(Invariants, [&](const Footprint &F) {
               return Written.overlaps(F.memory()) && mayMeet(A.Where, F);
             });
    });
  std::vector<Access> Reads;
  Reads.reserve(Invariants.size());
  for (const Footprint &F : Invariants)
    Reads.push_back({F});
  return anyConflict(W, Reads,
                     [](const Access &Write, const Access &Invariant) {
                       return mayMeet(Write.Where, Invariant.Where);
                     });
}

bool mayReorder(const Work &W) {
  return W.Loops.size() == 1 &&
         (W.Loops[0].Reorderable || W.Loops[0].Independent) &&
         independent(W, 0);
}

bool mayCut(const Work &W) {
  for (size_t I = 0; I < W.Loops.size(); ++I)
    if (W.Loops[I].Trips != W.Loops[0].Trips ||
        (W.Loops[I].Nested && !independent(W, static_cast<int>(I))))
      return false;
  const auto Forbids = [&](const Access &A, const Access &B) {
    return fusionReverses(A, B) && !meetInPrivate(W, A, B);
  };
  return W.Loops.size() < 2 || (W.Indexed.empty() && !loopReadsVariables(W) &&
                                !anyConflict(W, W.Accesses, Forbids));
}

} // namespace shingle::runtime
