// Calls are built from argument lists by role, and give the same lists back.
#include "Runtime/Mpi/Arguments.h"

#include <gtest/gtest.h>

#include <tuple>

using namespace shingle;
using namespace shingle::runtime;

namespace {

template <mpi::Op Id, class... Values> void expectRoundTrip(Values... Given) {
  const auto Compare = [&](auto... Back) {
    return std::tuple(Back...) == std::tuple(Given...) ? 1 : 0;
  };
  EXPECT_TRUE(applyTo<Id>(Compare, callOf<Id>(Given...)))
      << mpi::operation(Id).Name;
}

int Sent[2], Received[2], Counts[2] = {1, 2}, Offsets[2], MoreCounts[2],
                          MoreOffsets[2];

TEST(Call, KeepsEachArgumentApart) {
  MPI_Status Status;
  expectRoundTrip<mpi::Op::Alltoallv>(Sent, Counts, Offsets, MPI_INT, Received,
                                      MoreCounts, MoreOffsets, MPI_LONG,
                                      MPI_COMM_SELF);
  expectRoundTrip<mpi::Op::Sendrecv>(Sent, 1, MPI_INT, 2, 3, Received, 4,
                                     MPI_LONG, 5, 6, MPI_COMM_SELF, &Status);
  expectRoundTrip<mpi::Op::Reduce>(Sent, Received, 1, MPI_INT, MPI_MAX, 2,
                                   MPI_COMM_SELF);
}

TEST(Call, OneDatatypeDescribesBothDirections) {
  const Call Bcast = callOf<mpi::Op::Bcast>(Sent, 2, MPI_INT, 0, MPI_COMM_SELF);
  EXPECT_EQ(Bcast.Out.Buffer, Sent);
  EXPECT_EQ(Bcast.In.Buffer, Sent);
  EXPECT_EQ(Bcast.Out.Count, 2);
  const Call Scatter = callOf<mpi::Op::Reduce_scatter>(
      Sent, Received, Counts, MPI_INT, MPI_SUM, MPI_COMM_SELF);
  EXPECT_EQ(Scatter.Out.Buffer, Sent);
  EXPECT_EQ(static_cast<const int *>(Scatter.Out.Counts), Counts);
  EXPECT_EQ(Scatter.Out.Type, MPI_INT);
}

TEST(Call, IntegersOfAnyLanguageDoNotRound) {
  const auto MayRound = [](MPI_Datatype Type) {
    return callOf<mpi::Op::Allreduce>(Sent, Received, 1, Type, MPI_SUM,
                                      MPI_COMM_SELF)
        .mayRound();
  };
  for (MPI_Datatype Exact : {MPI_INT, MPI_UINT64_T, MPI_AINT, MPI_INTEGER,
                             MPI_LOGICAL, MPI_2INTEGER})
    EXPECT_FALSE(MayRound(Exact));
  for (MPI_Datatype Inexact : {MPI_DOUBLE, MPI_FLOAT, MPI_REAL, MPI_DOUBLE_INT})
    EXPECT_TRUE(MayRound(Inexact));
}

} // namespace
