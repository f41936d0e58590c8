/// \file
/// How a region stands to a team of OpenMP threads that strips do not start
/// themselves. The team may run the whole region, as in
///
///     #pragma omp for
///     for (...) ...
///     #pragma omp master
///     MPI_Allgather(...);
///
/// The site is then the master's, and the other threads follow its strips.
#ifndef SHINGLE_COMPILER_EFFECTS_TEAMS_H
#define SHINGLE_COMPILER_EFFECTS_TEAMS_H

#include "Compiler/Effects/Region.h"

namespace shingle::compiler {

/// Who takes part in one execution of a site.
enum class Crew {
  /// The thread that reaches the pragma, with any that it starts.
  Alone,
  /// The master of the threads that reach it. The others make no call, and run
  /// the rest as it is written.
  Master,
  /// All threads that reach it, which share the loop.
  Team
};

Crew crewOf(const Region &Code);

/// The directives that \p Code enters on its way to \p N, outermost first.
ir::Nodes directivesTo(const Region &Code, const CallChain &Through,
                       const ir::Node *N);

/// The `master` or the `single` of \p Code that leaves \p Call to one thread,
/// or null.
const ir::Node *callerOf(const Region &Code, const SiteCall &Call);

/// Whether it is an `omp for` whose team lasts from one strip to the next.
bool isShared(const StripLoop &Strips);
bool sharesLoop(const Region &Code);

} // namespace shingle::compiler

#endif
