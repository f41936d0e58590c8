// When a plan gives up its frontier, and which lines its rims ask for.
#include "Runtime/Exchange/Plan.h"

#include <gtest/gtest.h>

namespace shingle::runtime::exchange {
namespace {

void use(Plan &Made, int Times, bool RanOut) {
  for (int I = 0; I < Times; ++I)
    Made.noteUse(RanOut);
}

TEST(Plan, StaysOpenWhileTheWaitsUseItUp) {
  Plan Made;
  Made.Open = std::make_unique<Frontier>(/*KernelFirst=*/false);
  for (int I = 0; I < 100; ++I) {
    use(Made, 1, /*RanOut=*/false);
    use(Made, 1, /*RanOut=*/true);
  }
  EXPECT_TRUE(Made.Open);
}

TEST(Plan, ClosesOnceLongEnoughAndGoesStaleIfOutgrown) {
  Plan Made;
  Made.Open = std::make_unique<Frontier>(/*KernelFirst=*/false);
  use(Made, 100, /*RanOut=*/false);
  EXPECT_FALSE(Made.Open);
  use(Made, 3, /*RanOut=*/true);
  EXPECT_FALSE(Made.Stale);
  use(Made, 100, /*RanOut=*/true);
  EXPECT_TRUE(Made.Stale);
}

TEST(Plan, ACompleteOneIsNeverOutgrown) {
  Plan Made;
  use(Made, 100, /*RanOut=*/false);
  use(Made, 100, /*RanOut=*/true);
  EXPECT_FALSE(Made.Stale);
}

using Addresses = std::vector<int64_t>;
constexpr int64_t Rows = 1000, U = 1 << 24, Flux = 1 << 26;

void addRow(RimPrefetch &Rims, int64_t Row, const Addresses &Touched,
            bool HasRim = true) {
  for (const int64_t Each : Touched)
    Rims.add(std::array{Touch{{Range::of(Each), 8}, false}});
  Rims.endRow(Row, Rows, HasRim);
}

Addresses askedBy(const RimPrefetch &Rims, int64_t Row) {
  Addresses Asked;
  for (const shingle_walk Each : std::span(
           Rims.walks() + Row / SHINGLE_ROWS_IN_BAND * SHINGLE_WALKS_IN_BAND,
           SHINGLE_WALKS_IN_BAND))
    if (Each.stride_)
      Asked.push_back(Each.first_ + Row * Each.stride_);
  return Asked;
}

TEST(RimPrefetch, FollowsTheForemostWalkThroughEachArray) {
  RimPrefetch Rims;
  for (int64_t Row = 0; Row < Rows; ++Row) {
    const int64_t Cell = U + Row * 1040;
    addRow(Rims, Row,
           {Cell - 8, Cell, Cell, Cell - 41600, Flux + Row * 512, 64 + Row * 8},
           /*HasRim=*/Row >= 100);
  }
  EXPECT_EQ(askedBy(Rims, 0), Addresses());
  for (int64_t Row = 100; Row < Rows; ++Row)
    EXPECT_EQ(askedBy(Rims, Row),
              (Addresses{U + (Row + 6) * 1040, Flux + (Row + 6) * 512}));
}

TEST(RimPrefetch, TakesNoStrideFromTheGapBetweenPlanes) {
  RimPrefetch Rims;
  for (int64_t Row = 0; Row < Rows; ++Row)
    addRow(Rims, Row, {U + (Row + Row / 128 * 2) * 1040});
  EXPECT_EQ(askedBy(Rims, 140), Addresses{U + (142 + 6) * int64_t{1040}});
}

TEST(RimPrefetch, KeepsNoMoreWalksThanABandHolds) {
  RimPrefetch Rims;
  for (int64_t Row = 0; Row < 3; ++Row) {
    Addresses Many;
    for (int64_t Array = 1; Array < 20; ++Array)
      Many.push_back(Array * U + Row * 512);
    addRow(Rims, Row, Many);
  }
  EXPECT_EQ(askedBy(Rims, 0).size(), SHINGLE_WALKS_IN_BAND);
}

} // namespace
} // namespace shingle::runtime::exchange
