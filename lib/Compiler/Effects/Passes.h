/// \file
/// Evaluates code that a site runs more than once, though the program ran it
/// once: fused statements, which each strip runs, and the body of a loop of
/// rounds. What is repeated may write no memory, and what it reads must not
/// change.
#ifndef SHINGLE_COMPILER_EFFECTS_PASSES_H
#define SHINGLE_COMPILER_EFFECTS_PASSES_H

#include "Compiler/Effects/Context.h"

namespace shingle::compiler {

/// Executes all of StripMining::Fused.
void executeFused(Context &C);

/// If \p N runs only in some passes, this executes it as such and gives true.
bool executeInItsPass(Context &C, const ir::Node *N);

/// Executes \p N, and enters it in RegionFacts::Statements.
void executeWatched(Context &C, const ir::Node *N);

} // namespace shingle::compiler

#endif
