// A lower quartile of the waits, and the entries of the account.
#include "Budget.h"

#include <algorithm>
#include <span>
#include <utility>

namespace shingle::runtime::exchange {
namespace {

/// The share of a site's time that may go into plans which gain nothing.
constexpr double Tolerated = 0.005;
/// The overdraft is the prospect of so many executions.
constexpr double ExecutionsAdvanced = 32;
/// A site may alternate between a few plans. One that needs more gets no
/// further advance.
constexpr int FirstPlans = 8;

} // namespace

/// Two ranks may take turns to wait for the link, so a sample is the mean of
/// two executions.
void UsualWait::add(const Outcome &Original) {
  const auto Before = std::exchange(
      Previous, Sample{.Wait = Original.InWaits, .Seconds = Original.Seconds});
  if (!Before)
    return;
  Recent[Count++ % Recent.size()] = {(Before->Wait + Previous->Wait) / 2,
                                     (Before->Seconds + Previous->Seconds) / 2};
  // The first execution finds the connections cold.
  if (Count < 2)
    return;
  auto Copy = Recent;
  const auto All = std::span(Copy).first(std::min(Count, Copy.size()));
  const auto Quartile = All.begin() + std::ssize(All) / 4;
  std::ranges::nth_element(All, Quartile, {}, &Sample::share);
  Usual = *Quartile;
}

bool UsualWait::worthHiding() const {
  constexpr double LeastShare = 0.03, Shortest = 5e-6;
  return share() > LeastShare && seconds() > Shortest;
}

double Budget::left() const {
  return Balance + ExecutionsAdvanced * prospect();
}

void Budget::book(const Outcome &Ran, double Untimed) {
  const double Overrun = Ran.InWaits - Ran.Idle - Wait.seconds(),
               Lost = Ran.PlanningAhead +
                      std::clamp(Overrun, 0.0, Ran.PlanningInWaits),
               Saved = std::min(Ran.Hidden, Wait.seconds());
  double Earned = Tolerated * (Ran.Seconds - Lost) + Saved / 2;
  if (!Ran.Overlapped) {
    Wait.add(Ran);
    // A program is likely to go on for as long again as it has run.
    if (Exhausted && PlansBegun < FirstPlans)
      Earned += prospect() / 2;
  }
  Balance += (1 + Untimed) * Earned - Lost;
  PlansBegun = std::min(PlansBegun + Ran.BeganPlan, FirstPlans);

  if (Exhausted) {
    Exhausted = left() < ToSave;
  } else if (Ran.CutShort || (Lost > 0 && left() <= 0)) {
    Exhausted = true;
    ToSave = 2 * std::max(ToSave, Ran.planning());
  }
}

} // namespace shingle::runtime::exchange
