// Walks the rows, and bisects each.
#include "NestPlanner.h"

#include "Support/Scoped.h"

namespace shingle::runtime::exchange {

using inspector::Op;
using Form = NestSchedule::Form;

/// Some tens of microseconds of a simple kernel.
constexpr int64_t AccessesInChunk = 1 << 16;

NestPlanner::NestPlanner(Interpreter &Run, Frontier &At, InputCollector &Inputs,
                         const Code &Nest, NestSchedule &Into, Terms Given)
    : Units{-1, -1}, Run(Run), At(At), Inputs(Inputs), Nest(Nest), Into(Into),
      Given(std::move(Given)),
      Enough(AccessesInChunk * (Nest.B & inspector::Threaded ? 4 : 1)) {}

NestPlanner::Outcome NestPlanner::plan() {
  if (level(Nest.Operands.back(), 0, 0)) {
    At.Iteration.clear();
    At.InNest = {};
  }
  return Result;
}

bool NestPlanner::stop(std::string Reason) {
  Why = std::move(Reason);
  Result = Outcome::Stopped;
  return false;
}

/// Gives whether the loop was gone through to its end.
bool NestPlanner::level(const Code &Loop, size_t Depth, int64_t Row) {
  const auto Counted = countTrips(Run, Loop);
  const size_t Outside = Headers.size();
  for (const Touch &Each : Run.Memory.touches())
    Headers.push_back(Each.Memory);
  if (!Given.Settle())
    return stop("");
  const auto Body = bodyOf(Loop);
  const bool IsLast = Body.empty() || Body.back().Op != Op::Level;
  if (!Counted ||
      ((!IsLast || Into.Shape != Form::Cut) && !Into.setLoop(Depth, *Counted)))
    return stop("the bounds of a loop cannot be told in advance");

  At.Iteration.resize(std::max(At.Iteration.size(), Depth + 1));
  if (IsLast) {
    Interval Covered{At.Iteration[Depth], At.Iteration[Depth]};
    const bool Whole = lastLevel(Loop, *Counted, Covered);
    // Only a nest of one loop can end within a row.
    if (Whole || Depth == 0) {
      Into.add(*Counted, Covered, Early, Gaps);
      const int64_t First = Row * Counted->Count;
      const Interval Added =
          Into.Shape == Form::Cut
              ? Interval{Row, Row + 1}
              : Interval{First + Covered.Begin, First + Covered.End};
      Units = {Units.Begin < 0 ? Added.Begin : Units.Begin, Added.End};
      HasWork |= !Early.empty();
    }
    At.Iteration[Depth] = Whole ? 0 : Covered.End;
    Headers.resize(Outside);
    return Whole;
  }

  for (; At.Iteration[Depth] < Counted->Count; ++At.Iteration[Depth]) {
    if (Work >= Enough && (Depth == 0 || !(Nest.B & inspector::Coarse))) {
      Result = Outcome::Paused;
      return false;
    }
    Run.forget(Loop);
    Run.at(Loop.A) = Range::of(Counted->valueAt(At.Iteration[Depth]));
    Run.run(Body.first(Body.size() - 1));
    const Interval Complete = Units;
    if (level(Body.back(), Depth + 1,
              Row * Counted->Count + At.Iteration[Depth]))
      continue;
    if (Depth == 0 && Nest.B & inspector::Coarse)
      Units = Complete;
    return false;
  }
  At.Iteration[Depth] = 0;
  Headers.resize(Outside);
  return true;
}

/// How many iterations from \p First on to try. The stretch before was so long,
/// or 0 if it stayed.
int64_t NestPlanner::guess(int64_t First, int64_t Latest) {
  const auto Next = std::ranges::upper_bound(Before, First, {}, &Interval::End);
  if (Next != Before.end() && Next->Begin <= First)
    return Next->End - First;
  if (const int64_t Length = guessFromPeriod(First))
    return Length;
  return Latest > 1 || (Latest == 1 && At.InNest.Widening.due()) ? 2 * Latest
                                                                 : 1;
}

/// The same, if the stretches so far repeat and one begins or ends here. Else
/// 0.
int64_t NestPlanner::guessFromPeriod(int64_t First) const {
  if (Early.size() < 2 || !At.InNest.Widening.hasHelped())
    return 0;
  const Interval Last = Early.back(), Earlier = Early[Early.size() - 2];
  if (Last.size() != Earlier.size())
    return 0;
  return First - Last.End == Last.Begin - Earlier.End ? Last.size() : 1;
}

bool NestPlanner::lastLevel(const Code &Loop, const Trips &Counted,
                            Interval &Covered) {
  const bool IsOnly = &Loop == &Nest.Operands.back();
  std::swap(Early, Before);
  Early.clear();
  if (!IsOnly)
    evaluateRow(Loop, Counted);
  for (int64_t Latest = 0; Covered.End < Counted.Count;) {
    if (IsOnly && Work >= Enough) {
      Result = Outcome::Paused;
      return false;
    }
    const int64_t First = Covered.End,
                  Tried = std::min({guess(First, Latest), Counted.Count - First,
                                    AccessesInChunk / 8});
    Latest = Tried;
    while (Latest > 0 && !moves(Loop, Counted, {First, First + Latest}))
      Latest /= 2;
    if (Tried == 2)
      At.InNest.Widening.note(Latest == 2);
    if (Latest == 0 && !keep())
      return false;
    Run.Memory.noteInputs(Inputs);
    for (const Touch &Each : touches())
      Work += Each.Memory.At.exact() ? Each.Memory.At.count()
                                     : std::max<int64_t>(Latest, 1);
    if (Latest == 0 && IsOnly)
      Gap.add(touches());
    if (Latest == 0 && Into.Shape == Form::Cut)
      Into.addToRim(touches());
    if (Latest > 0) {
      At.Order.addMoved(touches());
      if (Early.empty() || Early.back().End != First) {
        Early.push_back({First, First});
        if (IsOnly)
          Gaps.push_back(std::exchange(Gap, {}));
      }
      Early.back().End += Latest;
    }
    Covered.End += std::max<int64_t>(Latest, 1);
    Run.Memory.begin(/*Replayed=*/true);
  }
  return true;
}

/// Gives whether the inspector came through, and has all that they touch.
bool NestPlanner::evaluate(const Code &Loop, const Trips &Counted,
                           Interval Stretch, bool Coarse) {
  constexpr int64_t FuelForIteration = 1 << 20;
  // Messages stand still while a chunk is planned, so that must be brief too.
  constexpr int64_t CostInAccesses = 128, CostOfFuel = 32;
  Run.recover();
  Run.Memory.begin(/*Replayed=*/false);
  Run.HasEffect = false;
  Run.Fuel = FuelForIteration;
  const Scoped Hulls(Run.Coarse, Coarse);
  const Scoped Several(Run.Iterations, Stretch.size());
  const InspectedMemory::Mark Start = Run.Memory.mark();
  Run.forget(Loop);
  Run.at(Loop.A) = Range::sweep(Counted.valueAt(Stretch.Begin), Counted.Step,
                                Stretch.size());
  if (Stretch.size() == 1)
    Run.run(bodyOf(Loop));
  else
    Run.weakly([&] { Run.run(bodyOf(Loop)); });
  Work += CostInAccesses + CostOfFuel * (FuelForIteration - Run.Fuel);
  if (!Run.reached())
    return false;
  // The hull of scattered writes would hold back all that come later.
  return Stretch.size() == 1 ||
         (Run.Memory.isInvariantSince(Start) &&
          std::ranges::all_of(Run.Memory.touches(), [](const Touch &Each) {
            return !Each.Writes || Each.Memory.At.exact() ||
                   InspectedMemory::isScratch(Each.Memory.At);
          }));
}

void NestPlanner::evaluateRow(const Code &Loop, const Trips &Counted) {
  Sliced = false;
  if (Counted.Count < 2 || !At.InNest.Slicing.due())
    return;
  const bool Linear =
      evaluate(Loop, Counted, {0, Counted.Count}, /*Coarse=*/true) &&
      !Run.HasEffect && Run.isLinear();
  WholeRow.clear();
  for (const Touch &Each : Run.Memory.touches())
    if (!InspectedMemory::isScratch(Each.Memory.At))
      WholeRow.push_back(Each);
  Sliced = Linear && std::ranges::all_of(WholeRow, [&](const Touch &Each) {
             const Range &Place = Each.Memory.At;
             return Place.known() ||
                    (Place.exact() && Place.count() == Counted.Count);
           });
  At.InNest.Slicing.note(Sliced);
}

void NestPlanner::slice(const Trips &Counted, Interval Stretch) {
  constexpr int64_t CostInAccesses = 32;
  Work += CostInAccesses;
  const int64_t Lower =
      Counted.Step > 0 ? Stretch.Begin : Counted.Count - Stretch.End;
  Slice = WholeRow;
  for (Touch &Each : Slice)
    if (Range &Place = Each.Memory.At; !Place.known())
      Place = Range::sweep(Place.Low + Lower * Place.Stride, Place.Stride,
                           Stretch.size());
}

bool NestPlanner::moves(const Code &Loop, const Trips &Counted,
                        Interval Stretch) {
  if (Sliced) {
    slice(Counted, Stretch);
    return At.Order.mayMove(Slice);
  }
  const auto Passes = [&](bool Coarse) {
    return evaluate(Loop, Counted, Stretch, Coarse) && !Run.HasEffect &&
           At.Order.mayMove(Run.Memory.touches());
  };
  if (Passes(/*Coarse=*/true))
    return true;
  bool Hulls = false, WritesHull = false;
  for (const auto &[Memory, Writes] : Run.Memory.touches()) {
    Hulls |= !Memory.At.exact();
    WritesHull |= Writes && !Memory.At.exact();
  }
  if (Stretch.size() > 1 || !Hulls || !(WritesHull || At.InNest.Refining.due()))
    return false;
  const bool Refined = Passes(/*Coarse=*/false);
  At.InNest.Refining.note(Refined);
  return Refined;
}

/// Notes that the iteration that was evaluated last stays in its place.
bool NestPlanner::keep() {
  if (!Run.reached())
    return stop(Run.Failure.empty() ? "an iteration ends the job"
                                    : Run.Failure);
  const auto Touches = touches();
  for (const Touch &Each : Touches)
    for (const Extent &Read : Headers)
      if (Each.Writes && Each.Memory.hull().overlaps(Read.hull()))
        return stop("an iteration may change the bounds of its loop");
  if (Nest.B & inspector::InOrder &&
      !(Given.AnyOrder && Nest.B & inspector::OnlyRounds))
    return stop(Nest.B & inspector::OnlyRounds
                    ? "a sum keeps the iterations in order; if its rounding "
                      "may vary, add 'order(any)'"
                    : "a variable keeps the iterations in order");
  // The clause speaks of whole iterations of the outermost loop.
  At.Order.addStaying(Touches,
                      /*Binds=*/!Given.AnyOrder || At.Iteration.size() > 1);
  if (At.Order.Exhausted)
    return stop("an iteration may write anywhere");
  if (std::ranges::any_of(
          Touches, [](const Touch &Each) { return isAnywhere(Each.Memory); }))
    Why = "the iterations read at a subscript that is computed from data, and "
          "so may read anything";
  if (Run.HasEffect)
    Why = "the iterations do output, or something else whose order shows";
  return true;
}

} // namespace shingle::runtime::exchange
