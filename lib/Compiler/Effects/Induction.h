/// \file
/// Induction-variable analysis, by symbolic differencing. In
///
///     for (i = 0; i < n; i++) { out[k] = f(i); k += 2; }
///
/// a dry run shows that `i` and `k` change. Another, from `k = k0 + p` with a
/// new symbol `p`, ends in `k0 + p + 2`. That difference is the same in every
/// iteration, so iteration `j` begins with `k = k0 + 2 * j`. A difference that
/// varies, as with `k += len[i]`, gives a running sum.
#ifndef SHINGLE_COMPILER_EFFECTS_INDUCTION_H
#define SHINGLE_COMPILER_EFFECTS_INDUCTION_H

#include "Compiler/Effects/Iteration.h"

namespace shingle::compiler {

struct Inductions {
  /// The slots from before the loop that it changes.
  std::set<SlotId> Variants;
  /// The value of each as an iteration begins: its closed form, or else
  /// whatever holds in all iterations.
  std::map<SlotId, Value> AtStart;
  /// Those that have a fixed step, each with that step if it is an integer.
  std::map<SlotId, std::optional<Term>> Steps;
  /// Those among them whose step is not fixed after all, but a term in the
  /// iteration's number.
  std::set<SlotId> Summed;
  /// A dry run that began with those values.
  Iteration Trial;
};

/// For a loop whose setup has run. Leaves the state as it was.
Inductions findInductions(Context &C, const ActiveLoop &Loop);

/// The variable that only the loop's step changes, and that its test compares
/// with a loop-invariant bound. Null if there is none.
const ir::Symbol *findCounter(const ActiveLoop &Loop, const Inductions &Found);

/// Turns the state from before the loop into that after it. \p Pass stands for
/// all its iterations.
void setExitValues(Context &C, const ActiveLoop &Loop, const Inductions &Found,
                   const Iteration &Pass);

} // namespace shingle::compiler

#endif
