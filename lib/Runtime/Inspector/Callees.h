// What the functions of other files touch, which a streaming site calls beside
// its messages: timers, loggers and the like. Their inspectors are run as the
// site is described, which is before the calls themselves.
#ifndef SHINGLE_RUNTIME_INSPECTOR_CALLEES_H
#define SHINGLE_RUNTIME_INSPECTOR_CALLEES_H

#include "Range.h"
#include "Routines.h"
#include "Runtime/Schedule/Description.h"

namespace shingle::runtime::exchange {

struct ListedCall {
  struct Argument {
    Range Value;
    /// If set, the callee gets the address of a copy, with the value in so many
    /// bytes.
    std::optional<int64_t> CopyBytes = {};
  };

  /// A routine of the site's file that only makes the call, or null.
  const Routine *Stub;
  std::vector<Argument> Arguments = {};
};

struct InspectedCallees {
  Description::Callees Found;
  /// If this is not empty, they may do anything.
  std::string Failure;
};

/// The result holds for any number of \p Calls in any order, for as long as
/// nothing else changes its inputs.
InspectedCallees inspectCallees(std::span<const ListedCall> Calls);

/// The address that \p Stub calls.
int64_t targetOf(const Routine &Stub);

} // namespace shingle::runtime::exchange

#endif
