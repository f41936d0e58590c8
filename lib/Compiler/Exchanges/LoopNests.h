/// \file
/// Finds the levels of a loop nest, and what its variables allow. Dependences
/// through memory are left to the runtime.
#ifndef SHINGLE_COMPILER_EXCHANGES_LOOPNESTS_H
#define SHINGLE_COMPILER_EXCHANGES_LOOPNESTS_H

#include "Compiler/Inspectors/Steps.h"

namespace shingle::compiler {

/// The loop that \p Statement is, under its directive. Null if it is none.
const ir::Node *loopUnder(const ir::Node *Statement);

/// The deepest nest at \p Statement whose iterations can run apart and whose
/// levels all pass \p CanEdit. Or else why there is none, as a clause.
std::variant<LoopNest, std::string>
findNest(const ir::Node *Statement,
         const std::function<bool(const LoopNest::Level &)> &CanEdit);

/// What keeps the iterations in order only for the sake of its rounding, or
/// null.
const ir::Entity *roundedBy(const LoopNest &Nest);

/// Whether the copy of \p Nest, which is one of a site's steps, needs a
/// parallel region around it. The copy is outside its site's region, so its
/// variables are private, and those that an `omp for` takes as `firstprivate`
/// must be shared.
bool needsRegion(const Steps &Marked, const ir::Node *Nest);

} // namespace shingle::compiler

#endif
