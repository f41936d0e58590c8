/// \file
/// Sorts the statements of a kernel into steps.
///
/// An early entry runs the replayed statements afresh, then a part of one nest,
/// and returns. So a variable is *unavailable* once anything else has assigned
/// it, and code that reads such a variable stays in the kernel's own turn.
#ifndef SHINGLE_COMPILER_EXCHANGES_STEPFINDER_H
#define SHINGLE_COMPILER_EXCHANGES_STEPFINDER_H

#include "Kernels.h"

namespace shingle::compiler {

/// For a function's body. Kernel::Entry is not filled in.
Kernel findSteps(KernelFinder &Unit, const ir::Function *Defined);

/// For the statements of a site; see KernelFinder::kernelOf.
Kernel findSteps(KernelFinder &Unit, const ir::Nodes &Statements,
                 Symbols Unavailable, Symbols Unusable, bool CrossesBackEdge);

} // namespace shingle::compiler

#endif
