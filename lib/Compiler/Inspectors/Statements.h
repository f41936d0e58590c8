/// \file
/// The pieces of control flow that a kernel's steps are made of too.
#ifndef SHINGLE_COMPILER_INSPECTORS_STATEMENTS_H
#define SHINGLE_COMPILER_INSPECTORS_STATEMENTS_H

#include "Translation.h"

namespace shingle::compiler {

// Statements.cpp
/// Translates \p N as if it were no step.
void translatePlainly(Translation &T, const ir::Node *N);
/// Makes the values of those variables unknown.
void forgetRegisters(Translation &T, const Symbols &Changed);
/// Jumps to the end of a block, or gives up if \p Label is outside the site.
void leave(Translation &T, int64_t Label, Location At);
/// A For or a Level, without its body.
inspector::Instruction countedHeader(Translation &T, inspector::Op Code,
                                     const ir::Node *Loop,
                                     const CountedLoop &Header);
void translateIteration(Translation &T, const ir::Loop &Parts);

// Steps.cpp
void translateStep(Translation &T, const Step &Marked);

} // namespace shingle::compiler

#endif
