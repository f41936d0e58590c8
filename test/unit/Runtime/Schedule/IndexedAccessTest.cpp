// Indexed accesses, against the addresses that their subscripts give in C.
#include "Runtime/Schedule/Description.h"

#include <gtest/gtest.h>

#include <bit>

namespace shingle::runtime {
namespace {

using Operation = IndexedAccess::Operation;

constexpr int64_t Origin = 1 << 20, Cell = 8;
constexpr std::array<int16_t, 6> Keys = {5, -7, 0, 12, -1, 3};
constexpr Interval Loop = {1, 1 + Keys.size()};

/// Iteration k writes the cell `(Keys[k] + 2) op Operand`.
Work histogram(Operation What, int64_t Operand, Bounds Sum = {-99, 99}) {
  Work W;
  Description D;
  D.open(W);
  D.statement();
  D.loop({.Trips = Keys.size(), .Reorderable = true});
  D.elements(Description::Use::Write, Origin, Cell, 0, 1, 0);
  D.indexed(Cell, 2);
  D.indexOperation(What, Operand);
  D.indexFits(Sum, 2);
  D.elements(Description::Use::Read, std::bit_cast<int64_t>(Keys.data()),
             sizeof Keys[0], 0, 1, 1);
  D.indices(sizeof Keys[0], /*Signed=*/true);
  D.close();
  return W;
}

void expectCovers(Operation What, int64_t Operand, int (*Subscript)(int)) {
  const Work W = histogram(What, Operand);
  ASSERT_EQ(W.Doubt, nullptr);
  const IndexedAccess &Made = W.Indexed.at(0);
  const Interval Hull = Made.survey(Loop).Touched;
  size_t Visits = 0;
  Made.forEachTouch(Loop, {AllMemory}, [&](Step When, Interval Touched) {
    const int64_t Real = Origin + Cell * Subscript(Keys[When - 1] + 2);
    EXPECT_EQ(hull(Touched, {Real, Real + Cell}), Touched);
    EXPECT_LE(Touched.size(), 2 * Cell);
    EXPECT_EQ(hull(Hull, Touched), Hull);
    return ++Visits > 0;
  });
  EXPECT_EQ(Visits, Keys.size());
}

TEST(IndexedAccess, CoversEachOperationOnNegativeIndices) {
  expectCovers(Operation::None, 1, [](int Sum) { return Sum; });
  expectCovers(Operation::Quotient, 4, [](int Sum) { return Sum / 4; });
  expectCovers(Operation::Quotient, 4, [](int Sum) { return Sum >> 2; });
  expectCovers(Operation::Remainder, 3, [](int Sum) { return Sum % 3; });
  expectCovers(Operation::Mask, 6, [](int Sum) { return Sum & 6; });
}

TEST(IndexedAccess, FindsTheFirstStepThatMeetsMemory) {
  const Work W = histogram(Operation::None, 1);
  std::vector<Step> Found;
  W.Indexed.at(0).forEachTouch(Loop, {{Origin + Cell, Origin + 3 * Cell}},
                               [&](Step When, Interval) {
                                 Found.push_back(When);
                                 return false;
                               });
  EXPECT_EQ(Found, std::vector<Step>{3});
}

TEST(IndexedAccess, WrapsOnlyInTheStepsWhoseIndicesDo) {
  const Work W = histogram(Operation::None, 1, {0, UINT32_MAX});
  EXPECT_TRUE(W.Indexed.at(0).survey({1, 3}).Wraps);
  EXPECT_FALSE(W.Indexed.at(0).survey({3, 7}).Wraps);
}

TEST(IndexedAccess, KeepsItsLoopInOrder) {
  EXPECT_FALSE(mayReorder(histogram(Operation::None, 1)));
}

TEST(IndexedAccess, DoubtsADivisorOfZero) {
  EXPECT_NE(histogram(Operation::Quotient, 0).Doubt, nullptr);
}

} // namespace
} // namespace shingle::runtime
