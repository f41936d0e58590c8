// Ties the profiler's lists of functions to the table of operations.
#include "Shared/MpiOps.h"
#include "Profiler/Common/Routines.h"

#include <gtest/gtest.h>

#include <map>

using namespace shingle;

namespace {

TEST(MpiOps, TheProfilerWrapsEveryStandIn) {
  std::map<std::string, int> Arity = {
#define STREAM_ENTRY(Name, Words) {#Name, Words},
#include "Profiler/Common/StreamEntries.def"
  };
  for (const mpi::Operation &Each : mpi::AllForms) {
    const std::string Name(Each.ShortName);
    EXPECT_EQ(Arity[Name], 1 + Each.arguments()) << Name;
    EXPECT_EQ(Arity["expect_" + Name],
              Each.isBlocking() ? 1 + Each.arguments() : 0)
        << Name;
  }
}

TEST(MpiOps, TheProfilerMeasuresEveryOperationAndAgreesOnItsArguments) {
  for (const mpi::Operation &Each : mpi::AllForms) {
    if (Each.Large)
      continue;
    SCOPED_TRACE(Each.Name);
    const profile::Routine *Measured = profile::findRoutine(Each.Name);
    ASSERT_TRUE(Measured);
    EXPECT_EQ(Measured->Arity, Each.arguments());
    EXPECT_EQ(Measured->isCollective(), Each.isCollective());
    EXPECT_EQ(Measured->Comm,
              Each.position(mpi::Role::Communicator).value_or(profile::Absent));
  }
}

TEST(MpiOps, EachFormLeadsToItsBlockingForm) {
  const auto Blocking = [](const char *Name) {
    return mpi::blockingForm(*mpi::findOperation(Name)).Name;
  };
  EXPECT_EQ(Blocking("MPI_Scan"), "MPI_Scan");
  EXPECT_EQ(Blocking("MPI_Ineighbor_alltoallw"), "MPI_Neighbor_alltoallw");
  EXPECT_EQ(Blocking("MPI_Ibcast_c"), "MPI_Bcast_c");
  EXPECT_EQ(Blocking("MPI_Irecv"), "MPI_Recv");
  EXPECT_EQ(Blocking("MPI_Isend_c"), "MPI_Send_c");
  EXPECT_FALSE(mpi::findOperation("MPI_Wait_c"));
  EXPECT_FALSE(mpi::findOperation("MPI_Barrier"));
}

} // namespace
