// Makes plans, by running a site's inspector. Each run goes through the
// kernel's replayed statements from the start, passes over the steps that are
// dealt with, and stops after one more chunk.
#ifndef SHINGLE_RUNTIME_EXCHANGE_PLANNER_H
#define SHINGLE_RUNTIME_EXCHANGE_PLANNER_H

#include "Plan.h"

namespace shingle::runtime::exchange {

/// What a plan is made for.
struct Inspection {
  const Routine &Site;
  /// The thread is in a parallel region.
  bool InTeam;
  /// If this run of the inspector takes longer, the plan is cut short.
  double Seconds;
};

/// Inspects the exchange, which must not have begun. \p Into has its keys.
void beginPlan(const Inspection &Of, Plan &Into);

/// Adds a chunk to an open plan, or completes it. The premises of its chunks so
/// far must hold.
void extendPlan(const Inspection &Of, Plan &Into);

} // namespace shingle::runtime::exchange

#endif
