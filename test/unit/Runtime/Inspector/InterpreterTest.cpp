// Runs hand-written inspectors over real arrays, and looks at what they touch.
#include "Runtime/Inspector/Interpreter.h"
#include "Runtime/Mpi/Address.h"

#include <gtest/gtest.h>

namespace shingle::runtime::exchange {
namespace {

class Inspection : public testing::Test {
protected:
  static constexpr int64_t Tank = 10000;

  /// Runs \p Statements as a site. They may call the routines in \p Callees.
  void inspect(const std::string &Statements,
               const std::vector<const void *> &Pointers = {},
               const std::string &Callees = "") {
    const std::string Text = Callees + " (site 0 (do) " + Statements + ")";
    const char *const Lines[] = {Text.c_str(), nullptr};
    const Unit File(Lines, nullptr, Binding::C);
    ASSERT_FALSE(File.routines().empty());
    std::vector<Range> Keys(Pointers.size());
    std::ranges::transform(Pointers, Keys.begin(), at);
    // The last key is the counter of a stretch.
    Keys.push_back(Range::sweep(0, 1, Run.Iterations));
    Run.recover();
    Run.Memory.begin(/*Replayed=*/false);
    Run.Fuel = Tank;
    Run.runSite(File.routines().back(), Keys);
  }

  static Range at(const void *Pointer) { return Range::of(addressOf(Pointer)); }

  std::vector<Range> writes() const {
    std::vector<Range> Found;
    for (const Touch &Each : Run.Memory.touches())
      if (Each.Writes)
        Found.push_back(Each.Memory.At);
    return Found;
  }

  /// For each element of Data, 'w' if it may be written.
  std::string written() const {
    AddressSet All;
    for (const Touch &Each : Run.Memory.touches())
      if (Each.Writes)
        All.add(Each.Memory);
    std::string Map;
    for (const double &Each : Data)
      Map += All.overlaps(Extent{at(&Each), sizeof Each}) ? 'w' : '.';
    return Map;
  }

  int64_t fuelUsed() const { return Tank - Run.Fuel; }

  double Data[12] = {};
  AddressSet Earlier;
  Interpreter Run{Earlier};
};

constexpr const char *TwoWays = R"(
  (if (load 4 1 (key 1))
   (do (set 1 2) (write (index 8 (key 0) 0) 8))
   (do (set 1 5) (write (index 8 (key 0) 3) 8))))";

TEST_F(Inspection, AKnownBranchTakesOneWayAndReliesOnItsTest) {
  int Flag = 1;
  inspect(TwoWays, {Data, &Flag});
  EXPECT_EQ(written(), "w...........");
  EXPECT_EQ(Run.at(1), Range::of(2));

  InputCollector Collector;
  Run.Memory.noteInputs(Collector);
  const Inputs Relied = Collector.take();
  EXPECT_TRUE(Relied.unchanged());
  Flag = 0;
  EXPECT_FALSE(Relied.unchanged());
  inspect(TwoWays, {Data, &Flag});
  EXPECT_EQ(written(), "...w........");
}

TEST_F(Inspection, AnUnknownBranchTakesBothWays) {
  const int Flag = 1;
  Earlier.add(Extent{at(&Flag), sizeof Flag});
  inspect(TwoWays, {Data, &Flag});
  EXPECT_EQ(written(), "w..w........");
  EXPECT_EQ(Run.at(1), (Range{2, 5}));
  EXPECT_TRUE(Run.certain());
}

TEST_F(Inspection, AWayThatLeavesRejoinsAtTheEndOfItsBlock) {
  inspect("(block 1 (set 1 1) (if ? (leave 1)) (set 1 4))"
          "(set 2 7) (if ? (do (set 2 9) (abort)))");
  EXPECT_EQ(Run.at(1), (Range{1, 4}));
  EXPECT_EQ(Run.at(2), Range::of(7));
  EXPECT_TRUE(Run.certain());
}

TEST_F(Inspection, AStoreIsOnlyNoted) {
  int Value = 3;
  inspect("(store 4 (key 0) 5) (set 1 (load 4 1 (key 0)))"
          "(if ? (store 4 (key 0) 8)) (set 2 (load 4 1 (key 0)))"
          "(write (key 0) 4) (set 3 (load 4 1 (key 0)))",
          {&Value});
  EXPECT_EQ(Run.at(1), Range::of(5));
  EXPECT_EQ(Run.at(2), (Range{5, 8}));
  EXPECT_TRUE(Run.at(3).any());
  EXPECT_EQ(Value, 3);
}

TEST_F(Inspection, ACallPassesItsArgumentsAndItsResult) {
  inspect("(call 1 `'f'` (callee 0) (key 0) 4)", {Data},
          "(routine 2 -1 (write (index 8 r1 r2) 8) (set 0 (* r2 3)))");
  EXPECT_EQ(written(), "....w.......");
  EXPECT_EQ(Run.at(1), Range::of(12));
}

TEST_F(Inspection, SaysWhyItGivesUp) {
  inspect("(if ? (give-up `it throws`)) (write (key 0) 8)", {Data});
  EXPECT_EQ(Run.Failure, "it throws");
  EXPECT_TRUE(writes().empty());
  inspect("(call 1 `'f'` (key 0))", {Data});
  EXPECT_TRUE(Run.Failure.starts_with("'f' has no inspector")) << Run.Failure;
  inspect("(call 1 (callee 0))", {}, "(routine 0 -1 (call 1 (callee 0)))");
  EXPECT_EQ(Run.Failure, "calls are nested too deep to follow");
  inspect("(loop (do))");
  EXPECT_EQ(Run.Failure, "the code takes too long to inspect");
}

TEST_F(Inspection, ALinearLoopIsSweptAtOnce) {
  inspect("(for 1 0 1 3000000 3 (do) (write (index 8 (key 0) r1) 8))", {Data});
  EXPECT_EQ(writes(),
            std::vector{Range::sweep(addressOf(&Data[1]), 24, 1000000)});
  EXPECT_EQ(Run.at(1), Range::of(3000001));
  EXPECT_EQ(fuelUsed(), 0);
}

TEST_F(Inspection, ASweepMayGoDownToAnInclusiveBound) {
  inspect("(for 1 3 11 1 -2 (do) (write (index 8 (key 0) r1) 8))", {Data});
  EXPECT_EQ(written(), ".w.w.w.w.w.w");
  EXPECT_EQ(Run.at(1), Range::of(-1));
  EXPECT_EQ(fuelUsed(), 0);
}

TEST_F(Inspection, ScatteredWritesAreExactUnlessAHullWillDo) {
  const int Index[] = {9, 2, 2, 7, 4, 9};
  const char *Scatter =
      "(for 1 0 0 6 1 (do)"
      " (write (index 8 (key 0) (load 4 1 (index 4 (key 1) r1))) 8))";
  inspect(Scatter, {Data, Index});
  EXPECT_EQ(written(), "..w.w..w.w..");
  EXPECT_EQ(fuelUsed(), 0);
  inspect("(for 1 0 0 6 1 (do) (write (index 8 (key 0)"
          " (- 10 (load 4 1 (index 4 (key 1) r1)))) 8))",
          {Data, Index});
  EXPECT_EQ(written(), ".w.w..w.w...");
  Run.Coarse = true;
  inspect(Scatter, {Data, Index});
  EXPECT_EQ(written(), "..wwwwwwww..");
}

TEST_F(Inspection, AnExchangeSweepsALoopAroundAShortOne) {
  Run.InExchange = true;
  const auto Around = [&](const std::string &Bound, const std::string &Body) {
    inspect("(set 3 0) (for 1 0 0 6 1 (do) (for 2 0 0 " + Bound + " 1 (do) " +
                Body + "))",
            {Data});
    return written();
  };
  EXPECT_EQ(Around("1", "(write (index 8 (key 0) (+ (* 2 r1) r2)) 8)"),
            "w.w.w.w.w.w.");
  EXPECT_LT(fuelUsed(), 6);
  // These cannot be swept: a triangle, and an index that runs on.
  EXPECT_EQ(Around("(- r1 3)", "(write (index 8 (key 0) (+ (* 2 r1) r2)) 8)"),
            "........w.ww");
  EXPECT_EQ(Around("1", "(write (index 8 (key 0) r3) 8) (set 3 (+ r3 2))"),
            "w.w.w.w.w.w.");
}

/// A loop over the entries of a row, which begin at `start[First]`.
std::string overRow(const std::string &First) {
  return "(for 1 0 (load 4 1 (index 4 (key 1) " + First +
         ")) (load 4 1 (index 4 (key 1) (+ (key 2) 1))) 1 (do)"
         " (write (index 8 (key 0) r1) 8))";
}

TEST_F(Inspection, TheRowsOfAStretchAreSweptAsOne) {
  const int Start[] = {2, 3, 7, 9};
  Run.Iterations = 3;
  inspect(overRow("(key 2)"), {Data, Start});
  EXPECT_EQ(writes(), std::vector{Range::sweep(addressOf(&Data[2]), 8, 7)});
  EXPECT_EQ(fuelUsed(), 0);
  EXPECT_TRUE(Run.at(1).mayBe(3));
}

TEST_F(Inspection, RowsAreNotJoinedIfOneMayBeEmptyOrAGapIsLeft) {
  const int Empty[] = {2, 3, 3, 9}, Gapped[] = {5, 8, 0, 2},
            Start[] = {2, 3, 7, 9, 11};
  Run.Iterations = 3;
  const std::pair<const char *, const int *> Cases[] = {
      {"(key 2)", Empty},
      {"(key 2)", Gapped},
      {"(- 2 (key 2))", Start},
      {"(+ (key 2) 2)", Start}};
  for (const auto &[First, Table] : Cases) {
    inspect(overRow(First), {Data, Table});
    EXPECT_TRUE(Run.halted() || std::ranges::none_of(writes(),
                                                     [](const Range &Each) {
                                                       return Each.Stride > 0;
                                                     }))
        << First;
  }
}

TEST_F(Inspection, ARunIsCutShortWhenItsTimeIsUp) {
  const char *Long = "(set 2 0) (for 1 0 0 5000 1 (do) (set 2 (+ r2 r1)))";
  inspect(Long);
  EXPECT_FALSE(Run.halted());
  Run.allow(-1);
  inspect(Long);
  EXPECT_TRUE(Run.halted() && Run.outOfTime());
  EXPECT_LT(fuelUsed(), 1000);
}

TEST_F(Inspection, ARunningIndexIsFollowedByIteration) {
  inspect("(set 2 0) (for 1 0 0 5 1 (do)"
          " (set 2 (+ r2 r1)) (write (index 8 (key 0) r2) 8))",
          {Data});
  EXPECT_EQ(written(), "ww.w..w...w.");
}

TEST_F(Inspection, ALoopThatLowersItsOwnBoundIsNotSwept) {
  int Bound = 12;
  inspect("(for 1 0 0 (load 4 1 (key 1)) 1 (do)"
          " (store 4 (key 1) 3) (write (index 8 (key 0) r1) 8))",
          {Data, &Bound});
  EXPECT_EQ(written(), "www.........");
}

TEST_F(Inspection, ALoopIsWidenedOnceAWildWriteHidesItsBound) {
  const int Bound = 1000000;
  for (const std::string Load :
       {"(load 4 1 (key 0))", "(wrap 32 1 (load 4 1 (key 0)))"}) {
    inspect("(for 1 0 0 " + Load + " 1 (do) (write ? 8)) (set 2 1)", {&Bound});
    EXPECT_TRUE(Run.certain()) << Run.Failure;
    EXPECT_TRUE(Run.at(1).mayBe(Bound));
    EXPECT_EQ(Run.at(2), Range::of(1));
    EXPECT_LT(fuelUsed(), 200);
  }
}

TEST_F(Inspection, AWidenedLoopCoversTheIterationsThatItDidNotRun) {
  inspect("(set 1 0) (block 1 (loop (if ? (leave 1))"
          " (if (== r1 5000) (write (key 0) 8)) (set 1 (+ r1 1))))",
          {Data});
  EXPECT_TRUE(Run.certain()) << Run.Failure;
  EXPECT_EQ(written(), "w...........");
  EXPECT_LT(fuelUsed(), 200);
}

TEST_F(Inspection, ALoopWithASmallUnknownBoundRunsToItsEnd) {
  inspect(
      "(for 1 0 0 (& ? 255) 1 (do) (write (index 8 (key 0) (/ 0 r1 50)) 8))",
      {Data});
  EXPECT_EQ(written(), "wwwwww......");
  EXPECT_EQ(Run.at(1), (Range{0, 255}));
}

} // namespace
} // namespace shingle::runtime::exchange
