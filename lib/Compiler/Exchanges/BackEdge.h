/// \file
/// The way from an exchange that ends an iteration of its time loop, over that
/// loop's back edge, to the kernel that begins the next:
///
///     for (int step = 0; step < steps; step++) {  // 2: the header
///       relax(u, v);                              // 3: the head
///       ...
///       exchange(u);
///       if (error < tolerance)                    // 1: the tail
///         break;
///     }
///
/// An early entry goes that way too, on its own copies of the local variables,
/// and returns wherever the program would leave the loop. So it runs an
/// iteration only if the kernel's own turn will come.
#ifndef SHINGLE_COMPILER_EXCHANGES_BACKEDGE_H
#define SHINGLE_COMPILER_EXCHANGES_BACKEDGE_H

#include "Compiler/Inspectors/Shapes.h"

namespace shingle::compiler {

/// The loop whose body has \p Statement at its top level, if a site may last
/// from one of its iterations into the next. Else null.
const ir::Node *timeLoopOf(const ir::Node *Statement);

/// What \p Loop evaluates between two iterations, in that order. A test against
/// a bound that was fixed as the loop began is not among them: it is for the
/// emitter not to begin the site in the last iteration.
ir::Nodes headerOf(const ir::Node *Loop);

/// Whether \p N is a part of a loop's header, and whether it is a test there.
bool isInHeader(const ir::Node *N);
bool isHeaderTest(const ir::Node *N);

/// The jumps in \p Code that leave the loop around it.
ir::Nodes jumpsOutOf(const ir::Node *Code);

/// If \p N is an `if` with just one arm, which always leaves the loop around
/// it or ends the job, the statements of that arm. Else none.
ir::Nodes exitArmOf(const ir::Node *N);

} // namespace shingle::compiler

#endif
