// Walks a nest's passes as generated code does. The early ones and the nest's
// own turn must run each iteration once, between them.
#include "Runtime/Exchange/Kernel.h"

#include <gtest/gtest.h>

#include <functional>

namespace shingle::runtime::exchange {
namespace {

using Form = NestSchedule::Form;
/// Iterations, each by its place in the original's order.
using Order = std::vector<int64_t>;
using Pattern = std::function<bool(int64_t)>;

class Nest {
public:
  /// Plans as NestPlanner does, where \p IsEarly says which iterations can
  /// move.
  Nest(Form Shape, std::vector<Trips> Given, Pattern Wanted, bool Threaded)
      : Loops(std::move(Given)), IsEarly(std::move(Wanted)),
        Schedule(Shape, Owner, 0, Threaded) {
    for (size_t Level = 0; Level < Loops.size(); ++Level) {
      Total *= Loops[Level].Count;
      if (Shape != Form::Cut || Level + 1 < Loops.size())
        Schedule.setLoop(Level, Loops[Level]);
    }
    const int64_t Length = Loops.back().Count,
                  Stretch = Loops.size() == 1 ? 700 : Length;
    for (int64_t Row = 0; Row < Total; Row += Length)
      for (int64_t First = 0; First < Length; First += Stretch) {
        const Interval Covered{First, std::min(First + Stretch, Length)};
        std::vector<Interval> Early;
        for (int64_t I = Covered.Begin; I < Covered.End; ++I) {
          if (!IsEarly(Row + I))
            continue;
          if (Early.empty() || Early.back().End != I)
            Early.push_back({I, I});
          ++Early.back().End;
        }
        Schedule.add(Loops.back(), Covered, Early);
      }
  }

  /// Executes it once for each number of chunks that a wait may leave time for.
  void check(int64_t Chunk) {
    const int64_t InUnit = Schedule.Shape == Form::Cut ? Loops.back().Count : 1,
                  Units = Total / InUnit;
    for (int64_t Limit = Chunk; Limit < Units + Chunk; Limit += Chunk) {
      Order Early, Own, WantedEarly, WantedOwn;
      for (Schedule.Done = 0; Schedule.Done < std::min(Limit, Units);) {
        const int64_t End = std::min(Schedule.Done + Chunk, Units);
        Schedule.prepareEarly({std::exchange(Schedule.Done, End), End});
        walk(Early);
      }
      Schedule.prepareOwnTurn();
      const int64_t Last = walk(Own);
      for (int64_t I = 0; I < Total; ++I)
        (I < Schedule.Done * InUnit && IsEarly(I) ? WantedEarly : WantedOwn)
            .push_back(I);
      ASSERT_EQ(Early, WantedEarly) << Limit << " units";
      ASSERT_EQ(Own, WantedOwn) << Limit << " units";
      ASSERT_EQ(Last, Loops[0].valueAt(Loops[0].Count));
    }
  }

  /// How many iterations of the latest pass asked whether they were due.
  int64_t Asked = 0;

private:
  /// Gives the value that the loop's variable ends with.
  int64_t walk(Order &Ran, size_t Level = 0, int64_t Outer = 0) {
    const Trips &Loop = Loops[Level];
    const bool IsLast = Level + 1 == Loops.size();
    const auto Levels = static_cast<int>(Level);
    Asked = Level == 0 ? 0 : Asked;
    shingle_int &Value = Values[Level];
    for (shingle_span Span =
             Level == 0 ? shingle_outer_span(&Schedule)
             : IsLast && Schedule.Shape == Form::Cut
                 ? shingle_row_span(&Schedule, Levels, Values[0], Values[1],
                                    Values[2])
                 : shingle_span_at(nullptr, 1);
         shingle_in_span(Span); Span = shingle_next_span(Span)) {
      const int64_t Until =
          shingle_span_until(Span, 0, Loop.valueAt(Loop.Count));
      for (Value = shingle_span_from(Span, Loop.First);
           Loop.Step > 0 ? Value < Until : Value > Until; Value += Loop.Step) {
        const int64_t Place =
            Outer * Loop.Count + (Value - Loop.First) / Loop.Step;
        Asked += IsLast;
        if (!IsLast)
          walk(Ran, Level + 1, Place);
        else if (Schedule.Shape != Form::Guarded ||
                 shingle_due(&Schedule, Levels + 1, Values[0], Values[1],
                             Values[2]))
          Ran.push_back(Place);
      }
    }
    return Value;
  }

  std::vector<Trips> Loops;
  Pattern IsEarly;
  int64_t Total = 1;
  shingle_int Values[4] = {};
  shingle_kernel Owner;
  NestSchedule Schedule;
};

/// Gives the loops \p Counts iterations, with each step and each pattern.
void checkAll(Form Shape, const std::vector<int64_t> &Counts, int64_t Chunk) {
  const int64_t Row = Counts.back();
  const Pattern Patterns[] = {
      [](int64_t) { return false; }, [](int64_t) { return true; },
      [](int64_t I) { return I % 2 == 0; },
      [](int64_t I) { return I * I % 23 < 11; },
      [&](int64_t I) { return I % Row > 0 && I % Row < Row - 1; },
      [&](int64_t I) { return I / Row % 3 == 1; },
      // Runs on both sides of the length from which a guarded loop skips them.
      [](int64_t I) { return I != 511 && I != 1024 && I != 1030 && I != 1990; },
      [](int64_t I) { return I % 900 < 600 || I % 7 == 0; }};
  constexpr int64_t Steps[] = {1, 3, -2};
  // Each level has each step, both with the others and alone.
  for (size_t Turn = 0; Turn < 6; ++Turn)
    for (size_t Which = 0; Which < std::size(Patterns); ++Which) {
      SCOPED_TRACE(testing::Message() << Counts.size() << " loops, turn "
                                      << Turn << ", pattern " << Which);
      std::vector<Trips> Loops(Counts.size());
      for (size_t Level = 0; Level < Counts.size(); ++Level)
        Loops[Level] = {5, Steps[(Turn + Turn / 3 * Level) % 3], Counts[Level]};
      Nest(Shape, Loops, Patterns[Which], Turn % 2).check(Chunk);
    }
}

TEST(NestSchedule, AFlatLoopRunsEachIterationOnce) {
  checkAll(Form::Flat, {1}, 1);
  checkAll(Form::Flat, {20}, 3);
  checkAll(Form::Flat, {2100}, 700);
}

TEST(NestSchedule, ACutNestRunsEachIterationOnce) {
  checkAll(Form::Cut, {7, 6}, 2);
  checkAll(Form::Cut, {4, 3, 5}, 2);
  checkAll(Form::Cut, {2, 3, 2, 4}, 5);
}

TEST(NestSchedule, AGuardedNestRunsEachIterationOnce) {
  checkAll(Form::Guarded, {20}, 3);
  checkAll(Form::Guarded, {7, 6}, 12);
  checkAll(Form::Guarded, {4, 3, 5}, 10);
}

TEST(NestSchedule, AGuardedLoopWithLongRunsRunsEachIterationOnce) {
  checkAll(Form::Guarded, {2100}, 700);
  checkAll(Form::Guarded, {2100}, 300);
}

TEST(NestSchedule, AThreadedLoopSkipsOnlyLongRunsInItsOwnTurn) {
  for (const int64_t Run : {511, 512}) {
    Nest Loop(
        Form::Guarded, {{0, 1, 600}},
        [&](int64_t I) { return I > 0 && I <= Run; }, /*Threaded=*/true);
    Loop.check(600);
    EXPECT_EQ(Loop.Asked, Run < 512 ? 600 : 600 - Run);
  }
}

TEST(NestSchedule, ALoopMustBeTheSameInEveryRow) {
  shingle_kernel Owner;
  NestSchedule Schedule(Form::Cut, Owner, 0);
  EXPECT_TRUE(Schedule.setLoop(0, {0, 1, 4}));
  EXPECT_TRUE(Schedule.setLoop(1, {0, 1, 5}));
  EXPECT_TRUE(Schedule.setLoop(1, {0, 1, 5}));
  EXPECT_FALSE(Schedule.setLoop(1, {1, 1, 5}));
}

} // namespace
} // namespace shingle::runtime::exchange
