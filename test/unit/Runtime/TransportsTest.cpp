// Which row of the table each call gets, also at sizes that no test can launch.
#include "Runtime/Transport/Transports.h"

#include <gtest/gtest.h>

using namespace shingle;
using namespace shingle::runtime;
using enum mpi::Op;

namespace {

std::string rowOf(const Call &C, int Ranks, Delivery How = Delivery::Tiled,
                  bool Rings = false) {
  return chooseTransport({C, Protocol::Collective, Ranks, How, Rings}).Name;
}

TEST(Transports, PointToPointCallsFollowTheirProtocolAlone) {
  for (const Delivery How : {Delivery::Tiled, Delivery::Whole}) {
    EXPECT_STREQ(
        chooseTransport({{Send}, Protocol::Ordinary, 2, How, true}).Name,
        "ordinary");
    EXPECT_STREQ(
        chooseTransport({{Recv}, Protocol::Matched, 2, How, true}).Name,
        "matched");
  }
}

TEST(Transports, CollectivesChangeWithTheNumberOfRanks) {
  EXPECT_EQ(rowOf({Alltoall}, 64), "peers");
  EXPECT_EQ(rowOf({Alltoall}, 65), "slices");
  EXPECT_EQ(rowOf({Allgather}, 100000), "slices");
  EXPECT_EQ(rowOf({Alltoallv}, 4097), "peers");
  EXPECT_EQ(rowOf({Alltoallv}, 4098), "whole");
  EXPECT_EQ(rowOf({Allreduce}, 100000), "trees");
  EXPECT_EQ(rowOf({Scan}, 64), "chain");
  EXPECT_EQ(rowOf({Exscan}, 65), "whole");
  EXPECT_EQ(rowOf({Neighbor_alltoall}, 100000), "links");
}

TEST(Transports, OnlyATopologyOutranksWhole) {
  for (const mpi::Operation &Each : mpi::Operations)
    if (Each.isCollective()) {
      EXPECT_EQ(rowOf({Each.Id}, 100, Delivery::Whole, true),
                traitsOf(Each.Id).Neighbourhood ? "links" : "whole")
          << Each.Name;
    }
}

TEST(Transports, RingsReplaceOnlyMessagesStraightToPeers) {
  EXPECT_EQ(rowOf({Gather}, 4, Delivery::Tiled, true), "rings");
  EXPECT_EQ(rowOf({Bcast}, 4, Delivery::Tiled, true), "trees");
  EXPECT_EQ(rowOf({Reduce_scatter_block}, 4, Delivery::Tiled, true), "stars");
}

TEST(Transports, ALopsidedReduceScatterStaysWhole) {
  const int Even[] = {1, 1, 1, 1, 1, 1}, Lopsided[] = {9, 0, 0, 0, 0, 0};
  EXPECT_EQ(rowOf({Reduce_scatter, {}, {.Counts = Even}}, 6), "stars");
  EXPECT_EQ(rowOf({Reduce_scatter, {}, {.Counts = Lopsided}}, 6), "whole");
}

TEST(Transports, OnlyTreesAndChainsHaveSeveralLevels) {
  const auto Levels = [](mpi::Op Op, int Ranks) {
    return chooseTransport({{Op}, Protocol::Collective, Ranks}).Levels(Ranks);
  };
  EXPECT_EQ(Levels(Bcast, 1), 1);
  EXPECT_EQ(Levels(Bcast, 8), 3);
  EXPECT_EQ(Levels(Reduce, 9), 4);
  EXPECT_EQ(Levels(Scan, 9), 8);
  EXPECT_EQ(Levels(Reduce_scatter_block, 9), 1);
}

} // namespace
