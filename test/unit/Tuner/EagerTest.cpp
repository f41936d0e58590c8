// Runs the search for the eager limit against a model of a library.
#include "Tuner/Eager/Search.h"

#include <gtest/gtest.h>

namespace shingle::eager {
namespace {

/// Eager pays for a copy, and rendezvous for a handshake worth \p Crossing
/// bytes of it. Left alone, the library switches at 8 KiB.
PingPong library(double Crossing, int64_t MostEager = INT64_MAX) {
  return [=](Protocol Told, const std::vector<int64_t> &Sizes) {
    std::vector<Timing> Timings;
    for (const int64_t Size : Sizes) {
      const bool Eager = Told == Protocol::Default
                             ? Size < 8192
                             : Told == Protocol::Eager && Size <= MostEager;
      Timings.push_back(
          {1e-6 + 1e-9 * (Size + (Eager ? Size : Crossing)), Eager});
    }
    return Timings;
  };
}

TEST(Eager, ClosesInOnTheCrossing) {
  const Result Found = search({}, library(41000));
  EXPECT_LE(*Found.Below, 41000);
  EXPECT_GE(*Found.Threshold, 41000);
  EXPECT_EQ(*Found.Threshold - *Found.Below, 32768 / 64);
  EXPECT_NE(toText(Found, "LIMIT").find("from 8192 to 40960 bytes"),
            std::string::npos);
}

TEST(Eager, OneNoisySizeDoesNotDecide) {
  const Result Found =
      search({}, [](Protocol Told, const std::vector<int64_t> &Sizes) {
        std::vector<Timing> Timings = library(41000)(Told, Sizes);
        if (Told == Protocol::Eager && Sizes[0] == 256)
          Timings[5].Seconds *= 4;
        return Timings;
      });
  EXPECT_NEAR(*Found.Threshold, 41000, 512);
}

TEST(Eager, WarnsOfTimesThatNoProtocolExplains) {
  const Result Found =
      search({}, [](Protocol Told, const std::vector<int64_t> &Sizes) {
        std::vector<Timing> Timings = library(41000)(Told, Sizes);
        if (Told == Protocol::Eager && Sizes[0] == 256)
          Timings[0].Seconds = 4e-3;
        return Timings;
      });
  EXPECT_NE(toText(Found, "L").find("Do not trust"), std::string::npos);
  EXPECT_EQ(toText(search({}, library(41000)), "L").find("Do not trust"),
            std::string::npos);
}

TEST(Eager, StopsAndWarnsWhereNoiseHidesTheDifference) {
  int Runs = 0;
  const Result Found =
      search({}, [&](Protocol Told, const std::vector<int64_t> &Sizes) {
        std::vector<Timing> Timings = library(41000)(Told, Sizes);
        for (Timing &Each : Timings)
          Each.Seconds *= Runs < 3 ? 2 : 1;
        ++Runs;
        return Timings;
      });
  EXPECT_EQ(Runs, 9);
  EXPECT_NE(toText(Found, "LIMIT").find("is rough"), std::string::npos);
}

TEST(Eager, OneProtocolMayAlwaysWin) {
  EXPECT_FALSE(search({}, library(1e9)).Threshold);
  EXPECT_FALSE(search({}, library(1)).Below);
}

TEST(Eager, IgnoresSizesWhereTheLibraryDisobeys) {
  EXPECT_EQ(search({}, library(1e9, 65536)).Below, 65536);
  const Result Never = search({}, library(41000, 0));
  EXPECT_FALSE(Never.Below || Never.Threshold);
}

} // namespace
} // namespace shingle::eager
