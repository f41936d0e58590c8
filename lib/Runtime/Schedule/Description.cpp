// Numbers the parts of the work, and turns overflow into doubt.
#include "Runtime/Schedule/Description.h"

#include "Runtime/Schedule/IntervalIndex.h"

#include <algorithm>
#include <numeric>

namespace shingle::runtime {

static constexpr const char *Overflow = "a subscript may overflow";
static constexpr const char *Misplaced = "these indices cannot be inspected";

void Description::open(Work &Target) {
  W = &Target;
  W->Accesses.clear();
  W->Indexed.clear();
  CalleesHaveInputs = false;
  W->Invariants.clear();
  W->Variables.clear();
  W->Private.clear();
  W->Carried.clear();
  W->Loops.clear();
  W->LoopSteps = {1, 1};
  W->Runs.clear();
  W->Chunk = 1;
  W->FileSteps = {};
  W->StatementsBeforeLoop = 0;
  W->OtherAllocations = W->PrivateState = false;
  W->Doubt = nullptr;
  Steps = {0, 1};
  Loop = -1;
  Statements = 0;
  OpenFootprint.reset();
  OpenCheck.reset();
  Repeats.clear();
  ElementSize = 1;
}

void Description::statement() {
  flush();
  if (W->Loops.empty()) {
    W->StatementsBeforeLoop = Statements + 1;
    W->LoopSteps = {Statements + 1, Statements + 1};
  }
  const Step Now = W->stepOfStatement(Statements++);
  Steps = {Now, Now + 1};
  Loop = -1;
}

void Description::loop(LoopPart Part) {
  flush();
  if (!W->Loops.empty() && (!Part.Fused || Loop < 0))
    doubt("the work has two loops that are not fused");
  if (Part.Trips > Horizon)
    doubt(Overflow);
  Part.Trips = std::clamp<int64_t>(Part.Trips, 0, Horizon);
  Loop = static_cast<int>(W->Loops.size());
  W->Loops.push_back(Part);
  Steps = {W->LoopSteps.Begin, W->LoopSteps.Begin + Part.Trips};
  W->LoopSteps.End = std::max(W->LoopSteps.End, Steps.End);
}

void Description::chunk(int64_t Iterations) {
  constexpr int64_t Largest = 1 << 30;
  if (Iterations > Largest || W->Chunk > Largest)
    doubt(Overflow);
  else if (Iterations > 1)
    W->Chunk = std::lcm(W->Chunk, Iterations);
}

void Description::iteration(int64_t Number) {
  flush();
  if (Loop < 0)
    return;
  const Step First = W->LoopSteps.Begin;
  if (Number < 0)
    Steps = {First, First + W->Loops[Loop].Trips};
  else if (Number < W->Loops[Loop].Trips)
    Steps = {First + Number, First + Number + 1};
  else
    doubt("a footprint lies beyond the loop's last iteration");
}

void Description::footprint(Use Kind, int64_t Base, int64_t Offset,
                            int64_t Width, int64_t Advance) {
  flush();
  OpenFootprint = {Kind, Base, Offset, Width, Advance};
}

/// Saturates, so that an overflow is found where one in bytes would be.
static int64_t toBytes(int64_t Elements, int64_t Size) {
  int64_t Bytes = 0;
  if (__builtin_mul_overflow(Elements, Size, &Bytes))
    return Elements < 0 ? -INT64_MAX : INT64_MAX;
  return Bytes;
}

void Description::elements(Use Kind, int64_t Base, int64_t Size, int64_t Offset,
                           int64_t Width, int64_t Advance) {
  Size = std::max<int64_t>(Size, 0);
  footprint(Kind, Base, toBytes(Offset, Size), toBytes(Width, Size),
            toBytes(Advance, Size));
  ElementSize = Size;
}

void Description::readsAnything() {
  footprint(Use::Read, -Horizon, 0, 2 * Horizon, 0);
  flush();
}

void Description::unlisted(bool OtherAllocations) {
  (OtherAllocations ? W->OtherAllocations : W->PrivateState) = true;
}

void Description::assigns(int64_t Address, int64_t Width) {
  flush();
  if (const auto F =
          Footprint::make(Address, std::max<int64_t>(Width, 1), 0, {0, 1}))
    W->Variables.push_back(F->memory());
  else
    doubt(Overflow);
}

void Description::carries(int64_t Address, int64_t Width) {
  flush();
  W->Carried.push_back({Address, Address + Width});
}

void Description::fits(int64_t Low, int64_t High, int64_t Value,
                       int64_t Advance) {
  flush();
  OpenCheck = {Low, High, Value, Advance};
}

void Description::across(Repeat R) { Repeats.push_back(R); }

void Description::acrossElements(Repeat R) {
  across({R.Count, toBytes(R.Stride, ElementSize)});
}

void Description::cycles(Cycle Turning) {
  if (OpenFootprint)
    OpenFootprint->Cycles = Turning;
}

void Description::accumulates() {
  if (OpenFootprint)
    OpenFootprint->Accumulates = true;
}

void Description::doubt(const char *Why) {
  if (!W->Doubt)
    W->Doubt = Why;
}

static bool anyRuns(std::span<const Repeat> Repeats) {
  return std::ranges::all_of(Repeats, [](Repeat R) { return R.Count > 0; });
}

void Description::showOpenInvariant() {
  if (OpenCheck)
    flush();
  if (OpenFootprint && OpenFootprint->Kind == Use::Invariant &&
      anyRuns(Repeats))
    add(*OpenFootprint);
}

void Description::flush() {
  if (anyRuns(Repeats)) {
    if (OpenFootprint)
      add(*OpenFootprint);
    if (OpenCheck)
      verify(*OpenCheck);
  }
  OpenFootprint.reset();
  OpenCheck.reset();
  Repeats.clear();
  ElementSize = 1;
}

void Description::add(const Draft &D) {
  // A loop's bound is an invariant even if its stale value gave no iterations.
  const Interval When =
      D.Kind == Use::Invariant && Steps.empty() ? Interval{0, 1} : Steps;
  if (D.Width < 1 || When.empty())
    return;
  int64_t Base = 0;
  if (__builtin_add_overflow(D.Base, D.Offset, &Base))
    return doubt(Overflow);
  if (!D.Cycles)
    return add(D, {{0, When.size()}}, Base, When.Begin);
  const auto Pieces = arcsOf(*D.Cycles, When.size());
  if (!Pieces)
    return doubt(Overflow);
  for (const Arc &Piece : *Pieces) {
    Repeats.insert(Repeats.end(), Piece.Repeats.begin(), Piece.Repeats.end());
    add(D, Piece, Base, When.Begin);
    Repeats.resize(Repeats.size() - Piece.Repeats.size());
  }
}

/// Whether no two of the runs that \p Repeats make share a byte.
static bool areDistinct(int64_t Width, std::vector<Repeat> Repeats) {
  std::ranges::sort(Repeats, {}, [](Repeat R) { return std::abs(R.Stride); });
  for (const auto [Count, Stride] : Repeats) {
    if (Count > 1 && std::abs(Stride) < Width)
      return false;
    Width += (Count - 1) * std::abs(Stride);
  }
  return true;
}

/// \p Base and \p First are the address and the step of iteration 0.
void Description::add(const Draft &D, const Arc &Piece, int64_t Base,
                      Step First) {
  const auto [Begin, End] = Piece.Iterations;
  int64_t Passed = 0, Advance = 0;
  if (__builtin_mul_overflow(Begin, D.Advance, &Passed) ||
      __builtin_add_overflow(Base, Passed, &Base) ||
      __builtin_add_overflow(Base, Piece.Offset, &Base) ||
      __builtin_add_overflow(D.Advance, Piece.Advance, &Advance))
    return doubt(Overflow);
  const auto F = Footprint::make(Base, D.Width, Advance,
                                 {First + Begin, First + End}, Repeats);
  if (!F)
    doubt(Overflow);
  else if (D.Kind == Use::Invariant)
    W->Invariants.push_back(*F);
  else if (D.Kind == Use::Private)
    W->Private.push_back(*F);
  else
    W->Accesses.push_back({*F, D.Kind == Use::Write, Loop,
                           D.Accumulates && areDistinct(D.Width, Repeats)});
}

void Description::verify(const RangeCheck &C) {
  if (Steps.empty())
    return;
  Repeats.push_back({Steps.size(), C.Advance});
  int64_t Least = C.Value, Most = C.Value;
  for (Repeat R : Repeats) {
    int64_t Reach = 0;
    int64_t &End = R.Stride < 0 ? Least : Most;
    if (__builtin_mul_overflow(R.Count - 1, R.Stride, &Reach) ||
        __builtin_add_overflow(End, Reach, &End))
      return doubt(Overflow);
  }
  if (Least < C.Low || Most > C.High)
    doubt(C.Low == C.High ? "an array is copied, moved or aliased, or a timer "
                            "or output is switched on"
                          : "a subscript may wrap around");
}

void Description::indexed(int64_t Scale, int64_t Bias) {
  // Nothing inspects the first statement, which holds the calls.
  if (!OpenFootprint || OpenFootprint->Kind == Use::Invariant ||
      Steps.Begin == 0)
    return doubt(Misplaced);
  const size_t Before = W->Accesses.size();
  flush();
  const Access Origin =
      W->Accesses.size() > Before ? W->Accesses.back() : Access();
  W->Accesses.resize(Before);
  W->Indexed.push_back({Origin.Where, Origin.Writes, Scale, Bias});
}

IndexedAccess *Description::latestIndexed() {
  if (!W->Indexed.empty())
    return &W->Indexed.back();
  doubt(Misplaced);
  return nullptr;
}

void Description::indexOperation(IndexedAccess::Operation What,
                                 int64_t Operand) {
  if (Operand < (What == IndexedAccess::Operation::Mask ? 0 : 1))
    return doubt("the divisor or the mask of an index is not positive");
  if (IndexedAccess *Latest = latestIndexed()) {
    Latest->Applies = What;
    Latest->Operand = Operand;
  }
}

void Description::indexFits(Bounds Sum, int64_t Addend) {
  const auto Less = [Addend](int64_t Limit) {
    return !__builtin_sub_overflow(Limit, Addend, &Limit) ? Limit
           : Addend < 0                                   ? INT64_MAX
                                                          : INT64_MIN;
  };
  if (IndexedAccess *Latest = latestIndexed())
    Latest->Allowed = {std::max(Latest->Allowed.Low, Less(Sum.Low)),
                       std::min(Latest->Allowed.High, Less(Sum.High))};
}

void Description::indices(int64_t Size, bool Signed) {
  IndexedAccess *Latest = latestIndexed();
  IndexList List;
  if (!Latest || !OpenFootprint || OpenFootprint->Kind != Use::Read ||
      Repeats.size() > List.Repeats.size() || Size < 1 || 8 % Size != 0 ||
      OpenFootprint->Width % Size != 0)
    return doubt(Misplaced);
  const Draft Loaded = *OpenFootprint;
  std::ranges::copy(Repeats, List.Repeats.begin());
  const size_t Before = W->Accesses.size();
  flush();
  // It is now known to be neither empty nor beyond the horizon.
  if (W->Accesses.size() == Before)
    return;
  if (!Latest->Lists.empty() &&
      (Steps.Begin < Latest->Lists.back().Steps.Begin ||
       Steps.End < Latest->Lists.back().Steps.End))
    return doubt(Misplaced);
  Latest->Size = Size;
  Latest->Signed = Signed;
  Latest->Lists.push_back({Loaded.Base + Loaded.Offset, Loaded.Width,
                           Loaded.Advance, Steps, List.Repeats});
}

void Description::callees(const Callees &Found) {
  flush();
  static constexpr Interval AnyStep = {0, Horizon};
  const auto Whenever = [](Interval Memory) {
    return Footprint{Memory.Begin, Memory.size(), 0, AnyStep};
  };
  for (const Interval Each : Found.Read)
    W->Accesses.push_back({Whenever(Each), /*Writes=*/false});
  for (const Interval Each : Found.Written)
    W->Accesses.push_back({Whenever(Each), /*Writes=*/true});
  for (const Interval Each : Found.Inputs)
    W->Invariants.push_back(Whenever(Each));
  if (Found.UseFiles)
    W->FileSteps = AnyStep;
  CalleesHaveInputs |= !Found.Inputs.empty();
}

void Description::calledFrom(const Work &Caller) {
  flush();
  // Each has followed the variable's value without the other's assignments.
  if (anyOverlap(W->Variables, Caller.Variables))
    doubt("a function and its caller assign the same variable");
  // The function may return ahead of its loop, or after it.
  for (const Step Now : {Step{0}, W->LoopSteps.End})
    for (Access Each : Caller.Accesses) {
      Each.Where.Steps = {Now, Now + 1};
      W->Accesses.push_back(Each);
    }
  if (!Caller.FileSteps.empty())
    W->FileSteps = hull(W->FileSteps, {W->LoopSteps.End, Horizon});
  std::ranges::copy(Caller.Invariants, std::back_inserter(W->Invariants));
  std::ranges::copy(Caller.Variables, std::back_inserter(W->Variables));
  W->OtherAllocations |= Caller.OtherAllocations;
  W->PrivateState |= Caller.PrivateState;
}

void Description::close() {
  flush();
  if (CalleesHaveInputs && W->OtherAllocations)
    doubt("a write without a footprint may change what a callee touches");
  checkInvariants(W->Invariants);
  if (!W->Doubt)
    equalizeTrips(*W);
}

void Description::checkInvariants(std::span<const Footprint> Invariants) {
  if (!W->Doubt && mayWriteInvariants(*W, Invariants))
    doubt("the work may write memory that its subscripts or arguments use");
}

} // namespace shingle::runtime
