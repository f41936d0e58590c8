/// \file
/// Evaluates a loop for all its iterations at once: its body runs one time, on
/// the closed forms of its induction variables.
#ifndef SHINGLE_COMPILER_EFFECTS_LOOPS_H
#define SHINGLE_COMPILER_EFFECTS_LOOPS_H

#include "Compiler/Effects/Context.h"

namespace shingle::compiler {

void transfer(Context &, const ir::Node *, const ir::Loop &);

/// If \p N is what each strip of a StripLoop runs, this executes it as such and
/// gives true.
bool executeInStrips(Context &C, const ir::Node *N);

} // namespace shingle::compiler

#endif
