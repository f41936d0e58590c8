// The settings, and else the budget and the race.
#include "Governor.h"

#include "Runtime/Execution/Auditor.h"
#include "Runtime/Policy/Settings.h"
#include "Runtime/Policy/Tuning.h"

#include <utility>

namespace shingle::runtime::exchange {
namespace {

Choice overlapping(const char *Why) {
  return {.How = Delivery::Whole, .Tile = WholeMessage, .Why = Why};
}

std::optional<Choice> fixedChoice(const Site &Where) {
  const Settings &S = localSettings();
  if (Auditor::enabled())
    return overlapping("the audit checks every execution");
  if (S.How == Mode::Off)
    return Choice{.Why = "SHINGLE_MODE is off"};
  if (S.How == Mode::Stream || S.Tile || S.Depth)
    return overlapping("the environment asks for a stream");
  int Ranks = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &Ranks);
  if (const auto Entry =
          findTuning(localTuning(/*Decides=*/true).get(), Where, Ranks, 0))
    return Entry->Stream ? overlapping("the tuning file says so")
                         : Choice{.Why = "the tuning file says so"};
  if (S.Check)
    return overlapping("SHINGLE_CHECK can verify only a stream");
  return std::nullopt;
}

} // namespace

Governor::Governor(const Site &Where)
    : Reports(localSettings().Report), Fixed(fixedChoice(Where)) {
  noteReached(Where);
}

bool Governor::bypasses() {
  if (Reports)
    return false;
  if (Fixed)
    return !Fixed->streams();
  if (Untimed > 0) {
    --Untimed;
    return true;
  }
  return races() && !Turn && Race.countIfBypassed();
}

Choice Governor::begin() {
  if (Fixed)
    return *Fixed;
  if (!races())
    return {.Why = Planning.wait().worthHiding()
                       ? OverBudget
                       : "the exchange has waited too little to gain"};
  if (!Turn)
    Turn = Race.next(0, Reports);
  return Turn->apply(overlapping("learning, while the plan is made"));
}

void Governor::finish(const Outcome &Ran) {
  // The clock is read so seldom that this costs a short step next to nothing.
  constexpr double SecondsBetweenTimings = 1e-4, MostUntimed = 1e3;
  if (Fixed)
    return;
  if (!races() && !Reports)
    Untimed = static_cast<int>(
        std::min(SecondsBetweenTimings / Ran.Seconds, MostUntimed));
  else if (races() && Ran.planning() == 0)
    std::exchange(Turn, std::nullopt)
        ->finish(Ran.Seconds - Ran.Idle -
                 std::min(Ran.InWaits - Ran.Idle, usualWait()));
  Planning.book(Ran, Untimed);
}

} // namespace shingle::runtime::exchange
