/// \file
/// Code that stands beside a loop and yet runs once for each strip must give
/// the same values as when it ran once. These find the variables that would
/// differ.
#ifndef SHINGLE_COMPILER_DEPENDENCES_LEGALITY_H
#define SHINGLE_COMPILER_DEPENDENCES_LEGALITY_H

#include "Compiler/Dependences/Dependences.h"

namespace shingle::compiler {

/// For the rest of the loop's parallel region. That may neither feed on the
/// loop nor on itself, and no thread's copy of anything may live on from
/// iteration to iteration.
std::optional<Refusal> checkThreads(const StripLoop &Loop,
                                    const LoopUses &Uses);

/// For the loops of a fused block and the code between them. In
///
///     k = 0; for (i...) a[k++] = f(i);
///     for (i...) b[i] = a[i];
///
/// each strip would reset `k`. That is allowed, as `k` has a fixed step, which
/// this adds to the loop's entry of \p Orders.
std::optional<Refusal> checkFusion(const std::vector<StripLoop> &Loops,
                                   const ScalarUses &Scalars,
                                   std::vector<LoopOrder> &Orders);

/// Refuses an `omp for` whose threads keep something from one iteration to a
/// later one, since strips deal the iterations out anew.
std::optional<Refusal> checkSharedLoop(const StripLoop &Strips,
                                       const LoopUses &Uses, bool AnyOrder);

} // namespace shingle::compiler

#endif
