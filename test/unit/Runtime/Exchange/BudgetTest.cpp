// Books made-up executions, in which the kernel takes a millisecond.
#include "Runtime/Exchange/Budget.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

namespace shingle::runtime::exchange {
namespace {

constexpr double Kernel = 1e-3;

Outcome original(double Wait) {
  return {.Seconds = Kernel + Wait, .InWaits = Wait, .Idle = Wait};
}

/// After the waits \p Pattern, in kernels, have come four times.
Budget after(const std::vector<double> &Pattern) {
  Budget Account;
  for (size_t I = 0; I < 4 * Pattern.size(); ++I)
    Account.book(original(Kernel * Pattern[I % Pattern.size()]));
  return Account;
}

/// Inspects an exchange for \p Cost seconds, or as long as the budget lasts.
Outcome inspection(const Budget &Account, double Cost, double Wait) {
  Outcome Ran = original(Wait);
  Ran.PlanningAhead = std::min(Cost, Account.left());
  Ran.Seconds += Ran.PlanningAhead;
  Ran.Overlapped = true;
  Ran.CutShort = Ran.PlanningAhead < Cost;
  Ran.BeganPlan = !Ran.CutShort;
  return Ran;
}

TEST(UsualWait, IsThatOfTheLinkAndNotOfALatePeer) {
  EXPECT_TRUE(after({1}).wait().worthHiding());
  EXPECT_TRUE(after({2, 0}).wait().worthHiding());
  EXPECT_FALSE(after({0.02}).wait().worthHiding());
  EXPECT_FALSE(after({0, 0, 0, 0, 1, 1, 1}).wait().worthHiding());
}

TEST(UsualWait, IgnoresAColdStart) {
  Budget Account;
  for (const double Wait : {50.0, 0.0, 0.0, 0.0, 0.0, 0.0}) {
    Account.book(original(Kernel * Wait));
    EXPECT_FALSE(Account.wait().worthHiding());
  }
}

TEST(Budget, PlanningWithinTheUsualWaitIsFree) {
  Budget Account = after({1});
  const double Before = Account.left();
  Outcome Ran{.Seconds = 2 * Kernel,
              .InWaits = Kernel,
              .PlanningInWaits = Kernel,
              .Overlapped = true};
  Account.book(Ran);
  EXPECT_GT(Account.left(), Before);
  Ran.InWaits = Ran.PlanningInWaits = 2 * Kernel;
  Account.book(Ran);
  EXPECT_NEAR(Account.left(), Before - Kernel, Kernel / 10);
}

TEST(Budget, PlansThatNeverGainCostALongRunUnderOnePercent) {
  for (const double Wait : {Kernel / 10, Kernel}) {
    Budget Account = after({Wait / Kernel});
    double Lost = 0, Total = 0;
    for (int Step = 0; Step < 50000; ++Step) {
      const Outcome Ran = Account.exhausted()
                              ? original(Wait)
                              : inspection(Account, 20 * Kernel, Wait);
      Lost += Ran.PlanningAhead;
      Total += Ran.Seconds;
      Account.book(Ran);
    }
    EXPECT_GT(Lost, 0);
    EXPECT_LT(Lost, 0.01 * Total);
  }
}

TEST(Budget, ASlowLinkPaysForACostlyPlanInTheEnd) {
  Budget Account = after({1});
  int Step = 0;
  for (bool Planned = false; !Planned && Step < 5000; ++Step) {
    const Outcome Ran = Account.exhausted()
                            ? original(Kernel)
                            : inspection(Account, 100 * Kernel, Kernel);
    Planned = Ran.BeganPlan;
    Account.book(Ran);
  }
  EXPECT_GT(Step, 100);
  EXPECT_LT(Step, 2000);
}

} // namespace
} // namespace shingle::runtime::exchange
