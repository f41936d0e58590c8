// Compares arcs with the subscripts that they stand for, one iteration at a
// time.
#include "Runtime/Schedule/Cycle.h"

#include <gtest/gtest.h>

#include <set>

namespace shingle::runtime {
namespace {

int64_t offsetAt(const Cycle &C, int64_t Iteration) {
  const int64_t X = C.First + Iteration * C.Step;
  return X / C.Period * C.PerQuotient + X % C.Period * C.PerRemainder;
}

std::set<int64_t> offsetsAt(std::span<const Arc> Arcs, int64_t Iteration) {
  std::set<int64_t> Offsets;
  for (const auto &[Iterations, Offset, Advance, Repeats] : Arcs)
    if (Iterations.overlaps({Iteration, Iteration + 1}))
      for (int64_t I = 0; I < Repeats[0].Count; ++I)
        for (int64_t J = 0; J < Repeats[1].Count; ++J)
          Offsets.insert(Offset + (Iteration - Iterations.Begin) * Advance +
                         I * Repeats[0].Stride + J * Repeats[1].Stride);
  return Offsets;
}

void expectCovered(const Cycle &C, int64_t Trips) {
  const auto Arcs = arcsOf(C, Trips).value_or(std::vector<Arc>());
  for (int64_t K = 0; K < Trips; ++K)
    ASSERT_TRUE(offsetsAt(Arcs, K).contains(offsetAt(C, K)))
        << C.First << " + " << K << " * " << C.Step << " by " << C.Period;
}

TEST(Cycle, CoversEveryIteration) {
  for (const int64_t First : {-7, 0, 5, 300})
    for (const int64_t Stride : {-2, 0, 1, 3})
      for (const int64_t Period : {1, 2, 7, 40})
        for (const int64_t PerQuotient : {0, 8})
          expectCovered({First, Stride, Period, PerQuotient, 1000}, 90);
}

TEST(Cycle, IsExactForAPeriodicNeighbour) {
  const Cycle Next{1, 1, 50, 0, 8};
  const auto Arcs = arcsOf(Next, 50).value_or(std::vector<Arc>());
  EXPECT_EQ(Arcs.size(), 2U);
  for (int64_t K = 0; K < 50; ++K)
    EXPECT_EQ(offsetsAt(Arcs, K), std::set{offsetAt(Next, K)});
}

TEST(Cycle, GivesNothingOnOverflow) {
  EXPECT_FALSE(arcsOf({0, 1, 2, Horizon, 8}, 10));
}

} // namespace
} // namespace shingle::runtime
