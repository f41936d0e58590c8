// Sweeping, running and widening.
#include "Loops.h"

#include "Support/Scoped.h"

namespace shingle::runtime::exchange {
namespace {

using inspector::Op;

/// The block that a For leaves when its test fails. Labels are only compared
/// with those of the blocks around, and the nearest ends first.
int64_t labelOf(const Code &Loop) { return INT32_MAX + Loop.A; }

Range boundOf(Interpreter &Run, const Code &Loop) {
  Run.run({&Loop.Operands[3], 1});
  return Run.evaluate(Loop.Operands[1]);
}

std::optional<Trips> countTrips(Interpreter &Run, const Code &Loop,
                                const Range &First) {
  const Range Bound = boundOf(Run, Loop), Step = Run.evaluate(Loop.Operands[2]);
  constexpr int64_t Far = int64_t{1} << 40;
  const auto IsPlain = [&](const Range &Each) {
    return Each.known() && Each.Low < Far &&
           Each.Low > (Loop.B & inspector::Unsigned ? -1 : -Far);
  };
  if (!IsPlain(First) || !IsPlain(Bound) || !Step.known() || Step.is(0) ||
      Step.Low > INT32_MAX || Step.Low < -Far)
    return std::nullopt;
  const int64_t Sign = Step.Low < 0 ? -1 : 1, Size = Step.Low * Sign,
                Distance = (Bound.Low - First.Low) * Sign +
                           (Loop.B & inspector::Inclusive ? 1 : 0);
  if (Loop.B & inspector::Unequal
          ? Distance < 0 || Distance % Size != 0
          : (Sign < 0) != ((Loop.B & inspector::Greater) != 0))
    return std::nullopt;
  return Trips{First.Low, Step.Low,
               Distance > 0 ? (Distance - 1) / Size + 1 : 0};
}

/// The counter's values in all iterations of the stretch around, where each
/// has bounds of its own. The program takes every one, and runs the body in
/// every iteration, so dense ranges are still safe to read.
std::optional<Trips> joinTrips(Interpreter &Run, const Code &Loop,
                               const Range &First) {
  constexpr int64_t Most = 1 << 22;
  if (Run.Sweeping || Run.Memory.Now.Speculative ||
      Loop.B & (inspector::Greater | inspector::Unequal))
    return std::nullopt;
  const Range End =
      boundOf(Run, Loop) + Range::of(Loop.B & inspector::Inclusive ? 1 : 0);
  const auto All = Run.Memory.joinSegments(First, End);
  if (!All || All->Begin < 0 || All->size() > Most ||
      !Run.evaluate(Loop.Operands[2]).is(1))
    return std::nullopt;
  return Trips{All->Begin, 1, All->size()};
}

Range test(Interpreter &Run, const Code &Loop) {
  Range Bound = boundOf(Run, Loop), Counter = Run.at(Loop.A);
  if (Loop.B & inspector::Greater)
    std::swap(Counter, Bound);
  return apply(Loop.B & inspector::Unequal     ? Op::NotEqual
               : Loop.B & inspector::Inclusive ? Op::LessEqual
                                               : Op::Less,
               Loop.B & inspector::Unsigned && !(Loop.B & inspector::Unequal),
               Counter, Bound);
}

void iterate(Interpreter &Run, const Code &Loop) {
  if (Loop.Op == Op::Loop)
    return Run.run(Loop.Operands);
  Run.branch(test(Run, Loop), [] {}, [&] { Run.leave(labelOf(Loop)); });
  Run.run(bodyOf(Loop));
  if (!Run.reached())
    return;
  // A vast step may be a small one backwards, of a counter that wraps round.
  const Range Step = Run.evaluate(Loop.Operands[2]);
  Run.at(Loop.A) = Step.High > INT32_MAX ? Range() : Run.at(Loop.A) + Step;
}

/// A bound that is vast is as good as unknown.
bool endsSoon(Interpreter &Run, const Code &Loop) {
  constexpr int64_t Vast = 1 << 22;
  if (Loop.Op == Op::Loop || !Run.at(Loop.A).known())
    return false;
  const Range Bound = boundOf(Run, Loop);
  return Bound.Low > -Vast && Bound.High < Vast &&
         std::abs(Run.at(Loop.A).Low) < Vast;
}

/// Such as one over the width of a halo, or the components of a vector.
bool isShort(Interpreter &Run, const Code &Loop) {
  const Range First = Run.at(Loop.A);
  const auto Counted = countTrips(Run, Loop, First);
  return Counted && Counted->Count <= 8;
}

void widen(Interpreter &Run, const Code &Loop) {
  constexpr int MostPasses = 16;
  const Scoped Widens(Run.Memory.Now.Widens, true);
  std::optional<uint64_t> Digest;
  for (int Pass = 0; Pass < MostPasses && Run.reached(); ++Pass) {
    // A pointer is taken to stay in its private block, until it is seen not to.
    for (const int Each : Loop.Sets) {
      Range &Value = Run.at(Each);
      Value = InspectedMemory::isPrivate(Value) && Pass < MostPasses / 2
                  ? InspectedMemory::blockOf(Value)
                  : Range();
    }
    const std::vector<Range> Before = Run.frame();
    const InspectedMemory::Mark Start = Run.Memory.mark();
    uint64_t Latest = 0;
    Run.weakly([&] {
      iterate(Run, Loop);
      Latest = Run.Memory.digestSince(Start);
    });
    if (!Run.reached())
      return;
    bool Stable = std::exchange(Digest, Latest) == Latest;
    for (const int Each : Loop.Sets)
      if (join(Before[Each], Run.at(Each)) != Before[Each]) {
        Run.at(Each) = {};
        Stable = false;
      }
    if (Stable)
      return Run.abandon();
  }
  Run.halt("a loop does not come to an end that can be told in advance");
}

bool isPrecise(const Interpreter &Run, const InspectedMemory::Mark &Start) {
  return std::ranges::all_of(
      Run.Memory.touches().subspan(Start.Touches), [&](const Touch &Each) {
        return Each.Memory.At.exact() ||
               InspectedMemory::isScratch(Each.Memory.At) ||
               (Run.Coarse && !Each.Memory.At.any());
      });
}

bool sweep(Interpreter &Run, const Code &Loop) {
  // A few iterations are quick to run, and that loses nothing.
  constexpr int64_t Few = 4, FewWithinSweep = 64;
  const InspectedMemory::Mark Start = Run.Memory.mark();
  const Range First = Run.at(Loop.A);
  bool Swept = false;
  Run.weakly([&] {
    const bool Joins = First.Table > 0;
    const auto Counted =
        Joins ? joinTrips(Run, Loop, First) : countTrips(Run, Loop, First);
    if (!Counted || !Run.reached() ||
        (!Joins &&
         Counted->Count <= (Run.Iterations > 1 ? FewWithinSweep : Few)))
      return;
    const Scoped Inside(Run.Sweeping, true);
    Run.noteSweep();
    Run.at(Loop.A) =
        Range::sweep(Counted->First, Counted->Step, Counted->Count);
    Run.run(bodyOf(Loop));
    Swept = Run.reached() && isPrecise(Run, Start) &&
            Run.Memory.isInvariantSince(Start);
    if (Run.halted())
      Run.resume();
    Run.forget(Loop);
    Run.at(Loop.A) = !Swept  ? First
                     : Joins ? Range()
                             : Range::of(Counted->valueAt(Counted->Count));
  });
  if (!Swept)
    Run.Memory.rewind(Start);
  return Swept;
}

} // namespace

std::optional<Trips> countTrips(Interpreter &Run, const Code &Loop) {
  return countTrips(Run, Loop, Run.evaluate(Loop.Operands[0]));
}

void runLoop(Interpreter &Run, const Code &Loop) {
  // So many iterations run, while it is unknown whether the loop has ended,
  // before its bound is looked at again.
  constexpr int64_t Patience = 64;
  if (Loop.Op != Op::Loop) {
    Run.at(Loop.A) = Run.evaluate(Loop.Operands[0]);
    if (Loop.Sweepable && (!Loop.HoldsLoop || Run.InExchange) &&
        sweep(Run, Loop))
      return Run.Memory.drainIfLong();
    // It is quicker, and more exact, to take the loop around in smaller steps.
    if (Run.at(Loop.A).Table > 0 ||
        (Run.Sweeping && Run.InExchange && !isShort(Run, Loop)))
      return Run.halt();
  }
  const size_t Parked = Run.waysParked();
  for (int64_t Undecided = 0; Run.reached();) {
    if (!Run.spend())
      return;
    if (Run.waysParked() > Parked && ++Undecided % Patience == 0 &&
        !endsSoon(Run, Loop))
      widen(Run, Loop);
    else
      iterate(Run, Loop);
    Run.Memory.drainIfLong();
  }
  if (Loop.Op != Op::Loop)
    Run.endBlock(labelOf(Loop));
}

} // namespace shingle::runtime::exchange
