// Feeds the ledger calls on a made-up clock.
#include "Profiler/Preload/Ledger.h"

#include <gtest/gtest.h>

#include <set>

using namespace shingle::profile;

namespace {

constexpr Nanoseconds Millisecond = 1'000'000;

struct Rank {
  explicit Rank(int Number = 0) : World{42, Number, 2, 2} {}

  /// Computes for \p Gap, and then spends \p Time in a call.
  void call(Nanoseconds Gap, RoutineId Routine, Nanoseconds Time,
            uintptr_t Line = 1, int To = Traffic::Nobody,
            int From = Traffic::Nobody) {
    const Nanoseconds Entry = Now + Gap;
    Now = Entry + Time;
    Calls.record(Thread, {Routine,
                          reinterpret_cast<void *>(Line),
                          nullptr,
                          Entry,
                          Now,
                          {8, World, To, From}});
  }
  Site site(size_t Index) const { return *Calls.site(Index); }
  std::set<uint64_t> keys(size_t Index) const {
    std::set<uint64_t> Keys;
    for (const Site At = site(Index); const Meeting &Each : At.Meetings)
      Keys.insert(Each.Key);
    return Keys;
  }

  Communicator World;
  Nanoseconds Now = 1;
  Ledger Calls{Now};
  Trail Thread = {};
};

TEST(Ledger, LongSetUpCoversOnlyTheCallAfterIt) {
  Rank One;
  One.call(1000 * Millisecond, RoutineId::Alltoall, 10 * Millisecond);
  for (int I = 0; I < 9; ++I)
    One.call(2 * Millisecond, RoutineId::Alltoall, 10 * Millisecond);
  EXPECT_EQ(One.site(0).Before, 1018 * Millisecond);
  EXPECT_EQ(One.site(0).HiddenBefore, 28 * Millisecond);
  EXPECT_EQ(One.site(0).HiddenAfter, 18 * Millisecond);
  EXPECT_EQ(One.site(0).HiddenTwice, 18 * Millisecond);
}

TEST(Ledger, CallsInARowShareTheComputationBesideThem) {
  Rank One;
  One.call(15 * Millisecond, RoutineId::Gather, 10 * Millisecond, 1);
  One.call(0, RoutineId::Gather, 10 * Millisecond, 2);
  One.call(13 * Millisecond, RoutineId::Barrier, Millisecond, 3);
  EXPECT_EQ(One.site(0).HiddenBefore, 10 * Millisecond);
  EXPECT_EQ(One.site(1).HiddenBefore, 5 * Millisecond);
  EXPECT_EQ(One.site(0).HiddenAfter, 3 * Millisecond);
  EXPECT_EQ(One.site(1).HiddenAfter, 10 * Millisecond);
}

TEST(Ledger, NothingIsSharedAcrossABarrier) {
  Rank One;
  One.call(50 * Millisecond, RoutineId::Barrier, Millisecond, 1);
  One.call(0, RoutineId::Gather, 10 * Millisecond, 2);
  One.call(0, RoutineId::Barrier, Millisecond, 3);
  One.call(50 * Millisecond, RoutineId::Barrier, Millisecond, 4);
  EXPECT_EQ(One.site(1).HiddenBefore, 0);
  EXPECT_EQ(One.site(1).HiddenAfter, 0);
}

TEST(Ledger, BothEndsKeepTheSameBoundedSample) {
  Rank Sender(0), Receiver(1);
  for (int I = 0; I < 10000; ++I) {
    Sender.call(0, RoutineId::Send, 1, 1, /*To=*/1);
    Receiver.call(0, RoutineId::Irecv, 1, 1, Traffic::Nobody, /*From=*/0);
    Receiver.call(0, RoutineId::Wait, 1, 2);
  }
  EXPECT_EQ(Sender.keys(0).size(), 32);
  EXPECT_EQ(Sender.keys(0), Receiver.keys(0));
  EXPECT_EQ(Sender.keys(0), Receiver.keys(1));
}

TEST(Ledger, AReceiveFromAnyoneEndsTheSample) {
  Rank One;
  One.call(0, RoutineId::Irecv, 1, 1, Traffic::Nobody, Traffic::Unknown);
  One.call(0, RoutineId::Recv, 1, 2, Traffic::Nobody, 1);
  EXPECT_TRUE(One.keys(1).empty());
}

TEST(Ledger, CountsRepeatsAndTurns) {
  Rank One;
  for (const int To : {1, 1, 1, 0})
    One.call(0, RoutineId::Send, 1, 1, To);
  One.call(0, RoutineId::Recv, 1, 2, Traffic::Nobody, 1);
  One.call(Millisecond, RoutineId::Send, 1, 1, 0);
  EXPECT_EQ(One.site(0).Repeats, 2);
  EXPECT_EQ(One.site(0).Turns, 0);
  EXPECT_EQ(One.site(1).Turns, 1);
}

} // namespace
