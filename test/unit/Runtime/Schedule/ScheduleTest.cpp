// Checks the arithmetic of readiness and dependence against brute force, on
// seeded random footprints, and its precision on the layouts that matter.
#include "Runtime/Schedule/Description.h"

#include <gtest/gtest.h>

#include <bitset>
#include <random>

using namespace shingle;
using namespace shingle::runtime;
using Use = Description::Use;

namespace {

using Bytes = std::bitset<2048>;

/// A footprint as the compiler states it, with its meaning spelled out.
struct Terms {
  int64_t Base, Width, Advance;
  std::vector<Repeat> Repeats = {};

  Bytes at(int64_t Iteration) const {
    Bytes Set;
    for (int64_t B = 0; B < Width; ++B)
      Set.set(Base + Iteration * Advance + B);
    for (Repeat R : Repeats) {
      const Bytes Once = Set;
      for (int64_t J = 1; J < R.Count; ++J)
        Set |= R.Stride < 0 ? Once >> (-J * R.Stride) : Once << (J * R.Stride);
    }
    return Set;
  }

  void describe(Description &D, Use Kind) const {
    D.footprint(Kind, Base, 0, Width, Advance);
    for (Repeat R : Repeats)
      D.across(R);
  }
};

Bytes bytesOf(Interval I) { return Terms{I.Begin, I.size(), 0}.at(0); }

class Schedule : public testing::Test {
protected:
  Schedule() { D.open(W); }

  int64_t pick(int64_t Low, int64_t High) {
    return Low + static_cast<int64_t>(Random() % (High - Low + 1));
  }

  Terms randomTerms(int MostRepeats) {
    Terms T{pick(900, 1100), pick(1, 6), pick(-16, 16)};
    for (int64_t N = pick(0, MostRepeats); N > 0; --N)
      T.Repeats.push_back({pick(1, 3), pick(-45, 45)});
    return T;
  }

  std::vector<Interval> randomTiles() {
    std::vector<Interval> Tiles(pick(1, 12));
    for (Interval &Tile : Tiles) {
      Tile.Begin = pick(800, 1200);
      Tile.End = Tile.Begin + pick(1, 30);
    }
    return Tiles;
  }

  std::mt19937_64 Random{20240607};
  Work W;
  Description D;
};

/// The first and last step at which \p ByStep touches \p Tile.
std::pair<Step, Step> bruteTouches(const std::vector<Bytes> &ByStep,
                                   Interval Tile) {
  Step First = Never, Last = -1;
  for (Step S = 0; S < std::ssize(ByStep); ++S)
    if ((ByStep[S] & bytesOf(Tile)).any()) {
      First = std::min(First, S);
      Last = S;
    }
  return {First, Last};
}

TEST_F(Schedule, TouchesAreExactInAnyOrder) {
  for (int Trial = 0; Trial < 3000; ++Trial) {
    const int64_t Trips = pick(0, 12);
    std::vector<Bytes> ByIteration(Trips);
    D.open(W);
    D.loop({.Trips = Trips, .Independent = true});
    for (int64_t N = pick(1, 4); N > 0; --N) {
      const Terms T = randomTerms(3);
      const int64_t Only = pick(0, 2) ? -1 : pick(-1, Trips - 1);
      D.iteration(Only);
      T.describe(D, Use::Write);
      for (int64_t K = 0; K < Trips; ++K)
        if (Only < 0 || Only == K)
          ByIteration[K] |= T.at(Only < 0 ? K : 0);
    }
    D.close();
    std::vector<Bytes> ByStep(1);
    for (Interval Run : reorder(W, rotated(Trips, pick(0, Trips)))
                            ? W.Runs
                            : Order{{0, Trips}})
      for (int64_t K = Run.Begin; K < Run.End; ++K)
        ByStep.push_back(ByIteration[K]);

    const auto Tiles = randomTiles();
    const auto First = firstTouches(W, Tiles, Touch::Any);
    const auto Last = lastTouches(W, Tiles, Touch::Write);
    for (size_t I = 0; I < Tiles.size(); ++I)
      ASSERT_EQ(std::pair(First[I], Last[I]), bruteTouches(ByStep, Tiles[I]))
          << "trial " << Trial;
  }
}

TEST_F(Schedule, DeepNestsErrOnTheSafeSide) {
  for (int Trial = 0; Trial < 2000; ++Trial) {
    const Terms T = randomTerms(7);
    std::vector<Bytes> ByStep(pick(1, 10));
    for (Step S = 0; S < std::ssize(ByStep); ++S)
      ByStep[S] = T.at(S);
    const auto F = Footprint::make(T.Base, T.Width, T.Advance,
                                   {0, std::ssize(ByStep)}, T.Repeats);
    for (Interval Tile : randomTiles()) {
      const auto [First, Last] = bruteTouches(ByStep, Tile);
      ASSERT_LE(firstTouch(*F, Tile).value_or(Never), First);
      ASSERT_GE(lastTouch(*F, Tile).value_or(-1), Last);
    }
  }
}

TEST_F(Schedule, FusionIsRefusedWheneverItReversesADependence) {
  int Allowed = 0, Possible = 0;
  for (int Trial = 0; Trial < 5000; ++Trial) {
    const int64_t Trips = pick(1, 8);
    const Terms Earlier = randomTerms(2);
    Terms Later = randomTerms(2);
    if (pick(0, 1))
      Later.Advance = Earlier.Advance;
    const bool EarlierWrites = pick(0, 1);
    D.open(W);
    D.loop({.Trips = Trips});
    Earlier.describe(D, EarlierWrites ? Use::Write : Use::Read);
    D.loop({.Trips = Trips, .Fused = true});
    Later.describe(D, EarlierWrites ? Use::Read : Use::Write);
    D.close();

    bool Reversed = false;
    for (int64_t I = 0; I < Trips; ++I)
      for (int64_t J = 0; J < I; ++J)
        Reversed |= (Earlier.at(I) & Later.at(J)).any();
    ASSERT_FALSE(Reversed && mayCut(W)) << "trial " << Trial;
    if (Later.Advance == Earlier.Advance) {
      ASSERT_EQ(mayCut(W), !Reversed) << "trial " << Trial;
    }
    Allowed += mayCut(W);
    Possible += !Reversed;
  }
  EXPECT_GT(Allowed, 0.95 * Possible);
}

TEST_F(Schedule, ProportionalLoopsTakeEqualSharesInEachStep) {
  int Allowed = 0;
  for (int Trial = 0; Trial < 2000; ++Trial) {
    const int64_t Steps = pick(2, 4), Pace = pick(2, 3), Single = pick(0, 3);
    const Terms Earlier = randomTerms(1), Later = randomTerms(1);
    D.open(W);
    D.loop({.Trips = Steps * Pace, .Proportional = true});
    Earlier.describe(D, Use::Write);
    D.iteration(Single);
    D.footprint(Use::Write, 5000, 0, 1, 0);
    D.loop({.Trips = Steps, .Fused = true, .Proportional = true});
    Later.describe(D, Use::Read);
    D.statement();
    D.footprint(Use::Read, 6000, 0, 1, 0);
    D.close();

    const Step First = W.LoopSteps.Begin;
    ASSERT_EQ(W.LoopSteps.size(), Steps);
    ASSERT_EQ(firstTouch(W, {5000, 5001}, Touch::Any, Always),
              First + Single / Pace);
    ASSERT_EQ(firstTouch(W, {6000, 6001}, Touch::Any, Always), First + Steps);
    bool Reversed = false;
    for (int64_t I = 0; I < Steps * Pace; ++I)
      for (int64_t J = 0; J < I / Pace; ++J)
        Reversed |= (Earlier.at(I) & Later.at(J)).any();
    ASSERT_FALSE(Reversed && mayCut(W)) << "trial " << Trial;
    Allowed += mayCut(W);
  }
  EXPECT_GT(Allowed, 1000);
}

TEST_F(Schedule, FusedLoopsMayShareOnlyWhatIsPrivate) {
  for (const int64_t Bytes : {0, 63, 64}) {
    D.open(W);
    D.footprint(Use::Private, 1000, 0, Bytes, 0);
    for (const bool Fused : {false, true}) {
      D.loop({.Trips = 4, .Fused = Fused});
      D.footprint(Use::Write, 1000, 0, 64, 0);
    }
    D.close();
    EXPECT_EQ(mayCut(W), Bytes == 64) << Bytes;
  }
}

TEST_F(Schedule, IndependenceIsExactForOneFootprint) {
  for (int Trial = 0; Trial < 3000; ++Trial) {
    const int64_t Trips = pick(1, 8);
    const Terms T = randomTerms(2);
    D.open(W);
    D.loop({.Trips = Trips, .Reorderable = true});
    T.describe(D, Use::Write);
    D.close();
    bool Shared = false;
    for (int64_t I = 1; I < Trips; ++I)
      Shared |= (T.at(I) & T.at(0)).any();
    ASSERT_EQ(mayReorder(W), !Shared) << "trial " << Trial;
  }
}

TEST_F(Schedule, TransformAndPackAdvanceTogether) {
  const int64_t Ranks = 4096, Rows = 100000, Share = 128, Grid = 1LL << 40;
  D.loop({.Trips = Rows});
  Terms{Grid, Ranks * Share, Ranks * Share}.describe(D, Use::Write);
  D.loop({.Trips = Rows, .Fused = true, .Nested = true});
  Terms{0, 8, Share, {{Ranks, Rows * Share}, {Share / 8, 8}}}.describe(
      D, Use::Write);
  Terms{Grid, 8, Ranks * Share, {{Ranks, Share}, {Share / 8, 8}}}.describe(
      D, Use::Read);
  D.close();
  EXPECT_TRUE(mayCut(W));
  const Interval Tile{(7 * Rows + 10) * Share, (7 * Rows + 20) * Share};
  EXPECT_EQ(lastTouches(W, {&Tile, 1}, Touch::Write)[0],
            W.LoopSteps.Begin + 19);
}

TEST_F(Schedule, OnlyAStencilBetweenTwoArraysIsIndependent) {
  for (const int64_t Target : {0, 1 << 20}) {
    D.open(W);
    D.loop({.Trips = 100, .Reorderable = true});
    Terms{0, 2400, 800}.describe(D, Use::Read);
    Terms{Target + 800, 800, 800}.describe(D, Use::Write);
    D.close();
    EXPECT_EQ(mayReorder(W), Target != 0);
  }
}

TEST_F(Schedule, TheBoundaryRunsAfterTheInterior) {
  const Order Runs = interiorFirst(10, {{9, 10}, {0, 2}, {1, 2}, {}});
  EXPECT_EQ(Runs, (Order{{2, 9}, {0, 2}, {9, 10}}));
  D.loop({.Trips = 10, .Independent = true, .LastStaysLast = true});
  D.close();
  EXPECT_TRUE(reorder(W, rotated(10, 4)));
  EXPECT_EQ(W.Runs, (Order{{4, 9}, {0, 4}, {9, 10}}));
}

TEST_F(Schedule, AVariableOrdersItsReadersAndMustNotBeWritten) {
  D.loop({.Trips = 10, .Reorderable = true});
  D.assigns(5000, 8);
  D.readsAnything();
  D.close();
  EXPECT_FALSE(W.Doubt);
  EXPECT_FALSE(mayReorder(W));
  Terms{4996, 8, 0}.describe(D, Use::Write);
  D.close();
  EXPECT_TRUE(W.Doubt);
}

TEST_F(Schedule, AWrittenTermMeansDoubt) {
  for (const int64_t Term : {1008, 1016}) {
    D.open(W);
    D.loop({.Trips = 10});
    Terms{1000, 8, 16}.describe(D, Use::Write);
    Terms{Term, 8, 0}.describe(D, Use::Invariant);
    D.close();
    EXPECT_EQ(W.Doubt != nullptr, Term == 1016);
  }
}

TEST_F(Schedule, OverflowMeansDoubtUnlessNothingRuns) {
  const int64_t Least = std::numeric_limits<int64_t>::min();
  for (const Terms &T : {Terms{Never, 1, 0}, Terms{0, Never, 0},
                         Terms{0, 8, Least}, Terms{0, 8, 8, {{Never, -2}}}})
    for (const int64_t Count : {0, 1}) {
      D.open(W);
      D.loop({.Trips = 2});
      T.describe(D, Use::Read);
      D.across({Count, 8});
      D.close();
      EXPECT_EQ(W.Doubt != nullptr, Count == 1);
    }
}

TEST_F(Schedule, ElementsAreTheirSizeInBytes) {
  for (int Trial = 0; Trial < 300; ++Trial) {
    const int64_t Size = pick(1, 8), First = pick(-9, 9), Count = pick(1, 3),
                  Advance = pick(-4, 4);
    const Repeat Inner{pick(1, 3), pick(-9, 9)};
    D.open(W);
    D.loop({.Trips = 5});
    D.elements(Use::Write, 1000, Size, First, Count, Advance);
    D.acrossElements(Inner);
    // This one is in bytes, and so is its repeat.
    D.footprint(Use::Write, 1000, First * Size, Count * Size, Advance * Size);
    D.acrossElements({Inner.Count, Inner.Stride * Size});
    D.close();
    ASSERT_EQ(W.Accesses.size(), 2U);
    for (int64_t Byte = 600; Byte < 1400; ++Byte)
      ASSERT_EQ(lastTouch(W.Accesses[0].Where, {Byte, Byte + 1}),
                lastTouch(W.Accesses[1].Where, {Byte, Byte + 1}))
          << "trial " << Trial;
  }
}

// Each product is 2^64, which would wrap to a harmless 0.
TEST_F(Schedule, ElementsThatOverflowInBytesMeanDoubt) {
  for (const int64_t Huge : {int64_t{1} << 56, -(int64_t{1} << 56)})
    for (int Which = 0; Which < 4; ++Which) {
      const auto Term = [&](int Number) { return Which == Number ? Huge : 1; };
      D.open(W);
      D.loop({.Trips = 2});
      D.elements(Use::Write, 4096, 256, Term(0), std::abs(Term(1)), Term(2));
      D.acrossElements({2, Term(3)});
      D.close();
      EXPECT_TRUE(W.Doubt) << "term " << Which;
    }
}

TEST_F(Schedule, ARangeCheckCoversEveryIterationAndRepeat) {
  for (const int64_t High : {254, 255}) {
    D.open(W);
    D.loop({.Trips = 16});
    D.fits(0, High, 0, 16);
    D.across({16, 1});
    D.close();
    EXPECT_EQ(W.Doubt != nullptr, High == 254);
  }
}

// A quadratic plan would make 10^10 comparisons here.
TEST_F(Schedule, ATableOfRowsIsPlannedInNearLinearTime) {
  const int64_t Rows = 100000;
  std::vector<Interval> Tiles;
  D.loop({.Trips = Rows, .Reorderable = true});
  for (int64_t K = 0; K < Rows; ++K) {
    const int64_t Row = K * 7919 % Rows * 64;
    D.iteration(K);
    Terms{Row, 64, 0}.describe(D, Use::Write);
    Terms{Rows * 64, Rows * 64, 0}.describe(D, Use::Read);
    Tiles.push_back({Row, Row + 64});
  }
  D.close();
  EXPECT_TRUE(mayReorder(W));
  const auto Last = lastTouches(W, Tiles, Touch::Write);
  for (int64_t K = 0; K < Rows; ++K) {
    ASSERT_EQ(Last[K], K + 1);
    Tiles[K] = {Tiles[K].Begin + Rows * 64, Tiles[K].End + Rows * 64};
  }
  EXPECT_EQ(firstTouches(W, Tiles, Touch::Any), std::vector<Step>(Rows, 1));
}

} // namespace
