// Tests the statistics, the search and the comparison of outputs.
#include "shingle/Tuning/Search.h"
#include "shingle/Tuning/Output.h"
#include "shingle/Tuning/Statistics.h"

#include <gtest/gtest.h>

#include <cmath>

using namespace shingle::tuning;

TEST(Statistics, StudentBoundsMatchTheTables) {
  EXPECT_NEAR(studentBound(0.95, 1), 12.706, 1e-3);
  EXPECT_NEAR(studentBound(0.95, 2), 4.303, 1e-3);
  EXPECT_NEAR(studentBound(0.95, 5), 2.571, 1e-3);
  EXPECT_NEAR(studentBound(0.99, 30), 2.750, 1e-3);
}

TEST(Statistics, IntervalsCoverTheTruthDespiteOutliers) {
  std::mt19937 Random(1); // NOLINT(bugprone-random-generator-seed)
  std::lognormal_distribution Noise(0.0, 0.03);
  auto Draw = [&](double Cost) {
    return Cost * Noise(Random) * (Random() % 20 == 0 ? 2 : 1);
  };
  int Covered = 0;
  int Gains = 0;
  for (int Experiment = 0; Experiment < 1000; ++Experiment) {
    std::vector<double> Before;
    std::vector<double> After;
    for (int Round = 0; Round < 10; ++Round) {
      Before.push_back(Draw(1.2));
      After.push_back(Draw(1));
    }
    Speedup Found = compare(Before, After);
    Covered += Found.Low < 1.2 && 1.2 < Found.High;
    Gains += Found.isGain();
  }
  EXPECT_GT(Covered, 930);
  EXPECT_GT(Gains, 930);
}

static const Grid Usual{{{12}, {4, true}, {3, true}}};

TEST(Grid, CountsBlockingOncePerUserSetting) {
  Grid WithVariable{{{3}, {4, true}, {2}}};
  EXPECT_EQ(WithVariable.size(), (2 * 4 + 1) * 2);
  EXPECT_EQ(WithVariable.points().size(), 18U);
}

TEST(Search, ComesCloseToTheBestOfANoisyValleyInAQuarterOfTheTrials) {
  int Close = 0;
  for (int Seed = 0; Seed < 200; ++Seed) {
    // Shallow pipelines want larger tiles, so the valley lies askew.
    auto Truth = [&](const Point &At) {
      double BestTile = 2 + Seed % 6 + (3 - At[1]) * 0.7;
      return Usual.blocks(At)
                 ? 1.7
                 : 1 + 0.02 * std::pow(At[0] - BestTile, 2) +
                       0.03 * (3 - At[1]) + 0.02 * std::abs(At[2] - Seed % 3);
    };
    std::mt19937 Random(Seed);
    std::lognormal_distribution Noise(0.0, 0.01);
    int Trials = 0;
    Search Seeker(
        Usual,
        [&](const Point &At) {
          ++Trials;
          return Truth(At) * Noise(Random);
        },
        Seed);
    Seeker.explore(Usual.size() / 4);
    EXPECT_EQ(Trials, Usual.size() / 4);
    Close += Truth(rank(Seeker.samples()).front()) < 1.03;
  }
  EXPECT_GE(Close, 190);
}

TEST(Search, NeverReturnsToAFailure) {
  int Trials = 0;
  Search Seeker(Usual, [&](const Point &) { return ++Trials * INFINITY; }, 1);
  Seeker.sweep(3);
  Seeker.explore(1000);
  EXPECT_EQ(Trials, Usual.size());
  EXPECT_TRUE(rank(Seeker.samples()).empty());
}

TEST(Output, FindsTheLastFigure) {
  EXPECT_EQ(LinePattern("time").findFigure("time: 1\r\ntime = 2.5e-1 s\r\n"),
            0.25);
  EXPECT_EQ(LinePattern(R"((\S+) GF)").findFigure("n 8: 12.5 GF"), 12.5);
  EXPECT_EQ(LinePattern("time").findFigure("time unknown"), std::nullopt);
}

TEST(Output, IgnoresOrderAndTimingsButNotAnswers) {
  auto Against = [](const char *Output) {
    return findDifference("rank 0 sum 10 in 0.51 s\nrank 1 sum 20 in 0.52 s\n",
                          "rank 1 sum 20 in 0.49 s\nrank 0 sum 10 in 0.52 s\n",
                          Output);
  };
  EXPECT_FALSE(Against("rank 1 sum 20 in 0.3 s\nrank 0 sum 10 in  1e-2 s\n"));
  EXPECT_TRUE(Against("rank 0 sum 20 in 0.3 s\nrank 1 sum 10 in 0.3 s\n"));
  EXPECT_TRUE(Against("rank 0 sum -10 in 0.3 s\nrank 1 sum 20 in 0.3 s\n"));
  EXPECT_TRUE(Against("rank 0 sum nan in 0.3 s\nrank 1 sum 20 in 0.3 s\n"));
  EXPECT_EQ(Against("rank 0 sum 10 in 0.3 s\n"),
            "it did not print 'rank 1 sum 20 in 0.52 s'");
}
