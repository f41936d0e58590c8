// From ordinals of iterations to lists of spans.
#include "Kernel.h"

#include <cassert>

namespace shingle::runtime::exchange {
namespace {

void addSpans(std::vector<shingle_int> &List, const Trips &Loop,
              std::span<const Interval> Runs, Interval Within) {
  for (const Interval Each : Runs) {
    if (Each.Begin >= Within.End)
      break;
    List.push_back(Loop.valueAt(std::max(Each.Begin, Within.Begin)));
    List.push_back(Loop.valueAt(std::min(Each.End, Within.End)));
  }
  List.push_back(shingle_end());
}

/// The last span is never left out, so the loop ends as the original does.
void addOtherSpans(std::vector<shingle_int> &List, const Trips &Loop,
                   std::span<const Interval> Runs, int64_t Until) {
  shingle_int From = shingle_own();
  for (const Interval Each : Runs) {
    if (Each.Begin >= Until)
      break;
    if (Each.Begin > 0)
      List.insert(List.end(), {From, Loop.valueAt(Each.Begin)});
    From = Loop.valueAt(std::min(Each.End, Until));
  }
  List.insert(List.end(), {From, shingle_own(), shingle_end()});
}

} // namespace

NestSchedule::NestSchedule(Form Shape, shingle_kernel &Owner, int Step,
                           bool Threaded)
    : shingle_pass{}, Shape(Shape), Owner(Owner), Step(Step),
      Threaded(Threaded) {}

const NestSchedule &NestSchedule::none() {
  static const NestSchedule &Only = *[] {
    auto *Made = new NestSchedule(Form::Flat, *new shingle_kernel, 0);
    Made->Outer = {shingle_end()};
    Made->outer_ = Made->Outer.data();
    return Made;
  }();
  return Only;
}

bool NestSchedule::setLoop(size_t Level, const Trips &Counted) {
  assert(Level <= Loops.size() && Level < std::size(first_));
  if (Level < Loops.size())
    return Loops[Level] == Counted;
  Loops.push_back(Counted);
  first_[Level] = Counted.First;
  step_[Level] = Counted.Step;
  strided_ |= Counted.Step != 1;
  trips_[Level] = Counted.Count;
  return true;
}

int64_t NestSchedule::countFrom(size_t Level) const {
  int64_t Count = 1;
  for (const Trips &Each : std::span(Loops).subspan(Level))
    Count *= Each.Count;
  return Count;
}

void NestSchedule::addRow(const Trips &Last, std::span<const Interval> Early) {
  Rims.endRow(std::ssize(Rows), countFrom(0), /*HasRim=*/!Early.empty());
  if (!Rows.empty() && Last == LatestLoop && std::ranges::equal(Early, Runs))
    return Rows.push_back(Rows.back());
  LatestLoop = Last;
  Runs.assign(Early.begin(), Early.end());
  Pool.push_back(0);
  Rows.push_back(Pool.size());
  addSpans(Pool, Last, Early, {0, Last.Count});
  Pool[Rows.back() - 1] = std::ssize(Pool);
  addOtherSpans(Pool, Last, Early, Last.Count);
}

void NestSchedule::add(const Trips &Last, Interval Covered,
                       std::span<const Interval> Early,
                       std::span<const Prefetch> Gaps) {
  if (Shape == Form::Cut)
    return addRow(Last, Early);
  // A span may cost a parallel region, and a guard costs little.
  const int64_t WorthSkipping = Threaded ? 512 : 8;
  const int64_t First = std::ssize(Ahead) - Covered.Begin;
  if (Shape == Form::Guarded)
    Ahead.resize(First + Covered.End);
  for (const Interval &Each : Early) {
    if (Shape == Form::Guarded)
      std::fill_n(&Ahead[First + Each.Begin], Each.size(), 1);
    if (Loops.size() > 1)
      continue;
    if (!Runs.empty() && Runs.back().End == Each.Begin) {
      Runs.back().End = Each.End;
    } else if (Shape == Form::Flat || Each.size() >= WorthSkipping) {
      Runs.push_back(Each);
      if (const size_t I = &Each - Early.data();
          I < Gaps.size() && !Threaded && !Gaps[I].empty()) {
        Prefetches.resize(Runs.size());
        Prefetches.back() = Gaps[I];
      }
    }
  }
  if (Loops.size() == 1 && Covered.End == Last.Count) {
    Ahead.shrink_to_fit();
    Runs.shrink_to_fit();
    Prefetches.shrink_to_fit();
  }
}

void NestSchedule::prepareEarly(Interval Units) {
  Outer.clear();
  if (Shape == Form::Flat) {
    addSpans(Outer, Loops[0],
             {std::ranges::upper_bound(Runs, Units.Begin, {}, &Interval::End),
              Runs.end()},
             Units);
  } else {
    const int64_t Each = countFrom(1);
    Outer = {Loops[0].valueAt(Units.Begin / Each),
             Loops[0].valueAt((Units.End + Each - 1) / Each), shingle_end()};
  }
  outer_ = Outer.data();
  early_ = 1;
  scattered_ = 0;
  walks_ = nullptr;
  begin_ = Units.Begin;
  end_ = Units.End;
  rows_ = Rows.data();
  pool_ = Pool.data();
  ahead_ = Ahead.data();
}

void NestSchedule::prepareOwnTurn() {
  prepareEarly({0, Shape == Form::Flat ? 0 : Done});
  Outer.clear();
  // A list that grew would be up to twice as large.
  if (Shape != Form::Cut)
    Outer.reserve(2 * Runs.size() + 3);
  addOtherSpans(Outer, Loops[0], Runs,
                Shape == Form::Cut || KeepsShares ? 0 : Done);
  outer_ = Outer.data();
  early_ = 0;
  scattered_ = !Prefetches.empty();
  walks_ = Rims.walks();
}

void NestSchedule::prefetch(const shingle_int *Place) const {
  constexpr size_t SpansAhead = 4;
  if (const size_t Run = (Place - outer_) / 2 + SpansAhead;
      Run < Prefetches.size())
    Prefetches[Run].run();
}

} // namespace shingle::runtime::exchange
