/// \file
/// Timers and output that a flag switches on, as in
///
///     if (timing) timer_start(2);
///
/// Fused loops cannot repeat such a call for each strip, nor rounds reorder it.
/// But while the flag is off there is no call, and the runtime can see that.
#ifndef SHINGLE_COMPILER_EFFECTS_DIAGNOSTICS_H
#define SHINGLE_COMPILER_EFFECTS_DIAGNOSTICS_H

#include "Compiler/Effects/Context.h"

namespace shingle::compiler {

/// Gives whether the `if` \p N, whose test has the value \p Holds, is such a
/// statement and has been ruled out. See Region::SkipsDiagnostics.
bool skipDiagnostic(Context &C, const ir::Node *N,
                    const std::optional<Term> &Holds);

} // namespace shingle::compiler

#endif
