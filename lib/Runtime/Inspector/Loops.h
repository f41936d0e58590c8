// Three ways through a loop. It is *swept* if all its iterations can be
// evaluated at once, with a dense range for its counter. Otherwise it runs
// iteration by iteration. If it does not seem to end, it is *widened*: what it
// sets becomes unknown, and it is evaluated until nothing changes.
//
// In an exchange, a loop around a short one is swept too, while the short one
// runs. In a stretch of rows of a compressed matrix, the loops over the rows'
// entries are *joined*, and swept as one.
#ifndef SHINGLE_RUNTIME_INSPECTOR_LOOPS_H
#define SHINGLE_RUNTIME_INSPECTOR_LOOPS_H

#include "Interpreter.h"

#include <optional>

namespace shingle::runtime::exchange {

void runLoop(Interpreter &Run, const Code &Loop);

/// The values that a For gives its counter.
struct Trips {
  int64_t First, Step, Count;

  int64_t valueAt(int64_t Ordinal) const { return First + Ordinal * Step; }
  bool operator==(const Trips &) const = default;
};

/// Evaluates the header of a For. Nothing if the count is not known.
std::optional<Trips> countTrips(Interpreter &Run, const Code &Loop);

inline std::span<const Code> bodyOf(const Code &Loop) {
  return std::span(Loop.Operands)
      .subspan(Loop.Op == inspector::Op::Loop ? 0 : 4);
}

} // namespace shingle::runtime::exchange

#endif
