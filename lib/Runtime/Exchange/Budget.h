// How much time an exchange site may lose to making plans.
//
// The budget is an account in seconds. A small share of the site's time goes
// in, and half of what overlap saves. Planning comes out, unless it fits in a
// wait that the original has too. A site that waits for long may also overdraw,
// since it is likely to pay that back.
#ifndef SHINGLE_RUNTIME_EXCHANGE_BUDGET_H
#define SHINGLE_RUNTIME_EXCHANGE_BUDGET_H

#include <array>
#include <cstddef>
#include <optional>

namespace shingle::runtime::exchange {

/// Where the time of one execution went.
struct Outcome {
  double Seconds = 0;
  /// The time in the exchange's waits. Of that, the time in which the kernel
  /// ran, and that in which there was no work left.
  double InWaits = 0, Hidden = 0, Idle = 0;
  /// The time spent on plans before the exchange, and in its waits.
  double PlanningAhead = 0, PlanningInWaits = 0;
  /// It had a plan.
  bool Overlapped = false;
  /// It began a plan, or gave one up for want of time.
  bool BeganPlan = false, CutShort = false;

  double planning() const { return PlanningAhead + PlanningInWaits; }
};

/// The wait that a site has nearly every time that it runs as written. A slow
/// link causes such a wait. One that comes and goes is for a peer that is late,
/// and overlap cannot make the peer any faster.
class UsualWait {
public:
  void add(const Outcome &Original);

  double seconds() const { return Usual.Wait; }
  /// Of the site's time.
  double share() const { return Usual.share(); }
  bool worthHiding() const;

private:
  struct Sample {
    double Wait = 0, Seconds = 0;
    double share() const { return Wait > 0 ? Wait / Seconds : 0; }
  };
  std::optional<Sample> Previous;
  std::array<Sample, 16> Recent;
  size_t Count = 0;
  Sample Usual;
};

class Budget {
public:
  /// Books an execution, and so many \p Untimed ones like it.
  void book(const Outcome &Ran, double Untimed = 0);

  const UsualWait &wait() const { return Wait; }
  /// What planning may cost in the next execution.
  double left() const;
  /// Once it has run out, it stays so until it has twice as much as it had to
  /// save the last time. So a site that cannot gain tries ever more seldom, and
  /// a plan of any cost is made in the end.
  bool exhausted() const { return Exhausted; }

private:
  /// What the site may expect to win in one execution.
  double prospect() const { return Wait.share() * Wait.seconds(); }

  UsualWait Wait;
  double Balance = 0;
  int PlansBegun = 0;
  bool Exhausted = false;
  double ToSave = 0;
};

} // namespace shingle::runtime::exchange

#endif
