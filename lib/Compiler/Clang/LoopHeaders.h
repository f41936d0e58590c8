/// \file
/// The headers that can be cut into strips in place. Each function fills in \p
/// Syntax and gives true if the header is of its form.
#ifndef SHINGLE_COMPILER_CLANG_LOOPHEADERS_H
#define SHINGLE_COMPILER_CLANG_LOOPHEADERS_H

#include "Compiler/Sites/Site.h"
#include "Lowering.h"

namespace shingle::compiler {

bool cutCounted(const Lowering &L, const StripLoop &Strips,
                const ir::Symbol *Counter, LoopSyntax &Syntax);
bool cutRange(const Lowering &L, const StripLoop &Strips, LoopSyntax &Syntax);
bool cutPanels(const Lowering &L, const StripLoop &Strips, LoopSyntax &Syntax);

} // namespace shingle::compiler

#endif
