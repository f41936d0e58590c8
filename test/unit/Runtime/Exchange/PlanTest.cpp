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

void addRow(RimPrefetch &Rims, int64_t Row, const Addresses &Touched) {
  for (const int64_t Each : Touched)
    Rims.add(std::array{Touch{{Range::of(Each), 8}, false}});
  Rims.endRow(Row, /*HasRim=*/true);
}

Addresses linesOf(const RimPrefetch &Rims, int64_t Row) {
  Addresses Asked;
  Rims.forEachLine(Row, [&](int64_t Each) { Asked.push_back(Each); });
  return Asked;
}

TEST(RimPrefetch, FollowsEachArrayAcrossTheGapsBetweenPlanes) {
  constexpr int64_t U = 1 << 20, Flux = 1 << 24, Table = 1 << 28;
  const auto Place = [](int64_t Row) { return Row + Row / 40 * 2; };
  RimPrefetch Rims;
  for (int64_t Row = 0; Row < 120; ++Row)
    addRow(Rims, Row,
           {U + Place(Row) * 1040, U + Place(Row) * 1040 + 8, Flux + Row * 512,
            Table + Row * 8});
  Rims.closeBand();
  for (int64_t Row = 0; Row < 120; ++Row)
    EXPECT_EQ(linesOf(Rims, Row),
              (Addresses{U + Place(Row) * 1040, Flux + Row * 512}));
  EXPECT_TRUE(linesOf(Rims, 120).empty());
}

TEST(RimPrefetch, KeepsNothingForIrregularRows) {
  RimPrefetch Rims;
  for (int64_t Row = 0; Row < 1000; ++Row)
    addRow(Rims, Row, {4096 * (1 + Row * Row)});
  Rims.closeBand();
  EXPECT_TRUE(Rims.empty());
}

} // namespace
} // namespace shingle::runtime::exchange
