/// \file
/// Compares the strides of one access to the message, which are terms.
#include "Compiler/Sites/Interchange.h"
#include "Compiler/Footprints/Description.h"
#include "Compiler/Sites/StripMining.h"

#include <functional>

namespace shingle::compiler {
namespace {

/// Whether \p Part is the size of an element of what \p Whole is the size of.
bool isSizeWithin(const AtomRef &Part, const AtomRef &Whole) {
  if (!Part->Sample || !Whole->Sample || Part->Id == Whole->Id)
    return false;
  bool Found = false;
  Term(Part->Sample).forEachAtom([&](const AtomRef &Each) {
    Found |= Each->Id == Whole->Sample->Id;
  });
  return Found;
}

/// Whether \p Long looks like several times \p Short.
bool isLonger(const Term &Long, const Term &Short) {
  if (Long == 0 || Short.products().size() != 1)
    return Long != 0 && Short == 0;
  const Term::Product &Unit = Short.products().begin()->second;
  Term Times = Long;
  for (const AtomRef &Factor : Unit.Factors) {
    bool IsRow = false;
    Long.forEachFactor(
        [&](const AtomRef &Each) { IsRow |= isSizeWithin(Factor, Each); });
    const auto Quotient = Times.dividedBy(Factor);
    if (!Quotient)
      return IsRow;
    Times = *Quotient;
  }
  return !Times.constant() ||
         std::abs(*Times.constant()) > std::abs(Unit.Coefficient);
}

/// Whether the side of \p Call that the work uses has a block for each rank.
bool hasBlockPerRank(const CallEffects &Call) {
  using enum mpi::Op;
  const auto IsOneOf = [&](std::initializer_list<mpi::Op> Listed) {
    return std::ranges::count(Listed, Call.Op->Id) > 0;
  };
  return IsOneOf({Alltoall, Alltoallv}) ||
         (Call.Produced ? IsOneOf({Scatter, Scatterv, Reduce_scatter,
                                   Reduce_scatter_block})
                        : IsOneOf({Allgather, Allgatherv, Gather, Gatherv}));
}

/// The strip loop and the loops within it that are around \p Made.
std::vector<const Guard *> loopsAround(const Access &Made,
                                       const Effects &Found) {
  std::vector<const Guard *> Loops;
  for (const Guard *Around = Made.Guards.get();
       Around != Found.Loops[*Made.Loop].Self->Outer.get();
       Around = Around->Outer.get())
    if (Around->Loop)
      Loops.insert(Loops.begin(), Around);
  return Loops;
}

/// \p Outer, and the loops that are nested in it one at each level.
std::vector<StripLoop> levelsOf(const StripLoop &Outer) {
  std::vector<StripLoop> Levels = {Outer};
  while (const auto Inner = innerLoop(Levels.back()))
    Levels.push_back(*Inner);
  return Levels;
}

/// The most deeply nested of the loops' accesses that pass \p Test, if its
/// subscript is linear. Otherwise null.
const Access *deepestAccess(const Effects &Found,
                            const std::function<bool(const Access &)> &Test) {
  const Access *Deepest = nullptr;
  size_t Depth = 0;
  for (const Access &Each : Found.Accesses)
    if (Each.Loop && Each.Exact && loopsAround(Each, Found).size() > Depth &&
        Test(Each)) {
      Deepest = &Each;
      Depth = loopsAround(Each, Found).size();
    }
  return Deepest && Deepest->Exact->Offset.nonlinearCounters().empty()
             ? Deepest
             : nullptr;
}

/// Whether \p Made goes to an array that another fused loop writes, or that it
/// writes for another.
bool passesBetweenLoops(const Access &Made, const Effects &Found) {
  return std::ranges::any_of(Found.Accesses, [&](const Access &Other) {
    return Other.Loop && Other.Loop != Made.Loop && Made.Base &&
           keyOf(Other.Base) == keyOf(Made.Base) &&
           (Made.Mode == Access::Kind::Write ||
            Other.Mode == Access::Kind::Write);
  });
}

/// Which of the \p Levels outermost loops around \p Made takes the longest
/// strides.
size_t slowestLevel(const Access &Made, size_t Levels, const Effects &Found) {
  const std::vector<const Guard *> Loops = loopsAround(Made, Found);
  const auto Stride = [&](size_t Level) {
    return Made.Exact->Offset.coefficient(Loops[Level]->Loop);
  };
  const bool OverRanks = std::ranges::any_of(Found.Calls, hasBlockPerRank);
  size_t Best = 0;
  // If two strides cannot be compared, the outer is likely a rank's share.
  for (size_t I = 1; I < std::min(Levels, Loops.size()); ++I)
    if (isLonger(Stride(I), Stride(Best)) ||
        (Best == 0 && OverRanks && Stride(I) != Made.Exact->Width &&
         !isLonger(Stride(0), Stride(I))))
      Best = I;
  return Best;
}

} // namespace

bool alignByStrides(StripMining &Fused, const Effects &Found) {
  if (std::ranges::any_of(Found.Loops, &LoopEffects::Nested) ||
      std::ranges::all_of(Found.Loops, [&](const LoopEffects &Each) {
        return Each.Self->Value == Found.Loops[0].Self->Value;
      }))
    return false;
  bool Moved = false;
  for (size_t I = 0; I < Fused.Loops.size(); ++I) {
    const bool Packs =
        std::ranges::any_of(Found.Accesses, [&](const Access &Each) {
          return Each.Loop == I && namesBuffer(Found, Each);
        });
    const Access *Shared = deepestAccess(Found, [&](const Access &Each) {
      return Packs && Each.Loop == I && passesBetweenLoops(Each, Found);
    });
    if (!Shared)
      continue;
    const std::vector<StripLoop> Levels = levelsOf(Fused.Loops[I]);
    Fused.Loops[I] = Levels[slowestLevel(*Shared, Levels.size(), Found)];
    Moved |= Fused.Loops[I].Nest != nullptr;
  }
  return Moved;
}

std::optional<StripLoop> findWalkingLoop(const StripLoop &Outer,
                                         const Effects &Found) {
  const std::vector<StripLoop> Levels = levelsOf(Outer);
  const Access *Deepest = deepestAccess(
      Found, [&](const Access &Each) { return namesBuffer(Found, Each); });
  if (!Deepest)
    return std::nullopt;
  const std::vector<const Guard *> Loops = loopsAround(*Deepest, Found);

  const auto Stride = [&](size_t Level) {
    return Deepest->Exact->Offset.coefficient(Loops[Level]->Loop);
  };
  const auto Slowest = [&](std::optional<size_t> Without) {
    size_t Best = 0;
    for (size_t I = 1; I < std::min(Levels.size(), Loops.size()); ++I)
      if (I != Without && isLonger(Stride(I), Stride(Best)))
        Best = I;
    return Best;
  };
  size_t Best = Slowest(std::nullopt);
  // The blocks of all ranks travel side by side, so a loop over ranks is best
  // left inside. A loop that counts a product runs within the blocks too.
  if (const auto &Trips = Loops[Best]->Value;
      Best > 0 && std::ranges::any_of(Found.Calls, hasBlockPerRank) && Trips &&
      (Trips->atom() || Trips->constant())) {
    const size_t Next = Slowest(Best);
    const bool WalksBlock = Next > 0 && Stride(Next) != Deepest->Exact->Width;
    Best = WalksBlock || Stride(0) != 0 ? Next : Best;
  }
  return Best > 0 ? std::optional(Levels[Best]) : std::nullopt;
}

} // namespace shingle::compiler
