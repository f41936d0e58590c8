// Decides whether an execution of an exchange site tries to overlap. The
// messages are the program's own either way, so each rank decides alone.
//
// By default a site first only times its waits. If they are worth hiding, it
// races against the original, and makes plans as far as its budget allows. An
// execution that works on a plan does not count in the race.
//
// The race leaves out idle time, and as much work as fits in the wait that the
// original has. Whole times would depend on the peers: beside one that blocks,
// overlap only makes the next wait longer, so no rank would be the first to
// keep to it.
#ifndef SHINGLE_RUNTIME_EXCHANGE_GOVERNOR_H
#define SHINGLE_RUNTIME_EXCHANGE_GOVERNOR_H

#include "Budget.h"
#include "Runtime/Mpi/Site.h"
#include "Runtime/Policy/OrdinaryRace.h"

#include <cmath>

namespace shingle::runtime::exchange {

class Governor {
public:
  static constexpr const char *OverBudget =
      "plans have cost more time than they have saved";

  explicit Governor(const Site &Where);

  /// Whether the next execution needs nothing of the runtime. If so, it counts.
  bool bypasses();

  Choice begin();
  /// Whether `finish` has any use for times.
  bool learns() const { return !Fixed; }
  /// How long this execution may work on plans where no wait hides it.
  double allowance() const { return Fixed ? INFINITY : Planning.left(); }
  double usualWait() const { return Planning.wait().seconds(); }
  void finish(const Outcome &Ran);

private:
  bool races() const {
    return Planning.wait().worthHiding() && !Planning.exhausted();
  }

  const bool Reports;
  /// Set if the settings leave nothing to learn.
  std::optional<Choice> Fixed;
  Budget Planning;
  OrdinaryRace Race;
  /// It is taken again until an execution has needed no planning.
  std::optional<OrdinaryRace::Turn> Turn;
  /// So many more executions run as written, and are not timed.
  int Untimed = 0;
};

} // namespace shingle::runtime::exchange

#endif
