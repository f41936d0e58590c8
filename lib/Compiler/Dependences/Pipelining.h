/// \file
/// A loop of rounds is pipelined by running its body in passes: the head and
/// the calls of round `k + 1`, and then the tail of round `k`. This asks
/// whether each pass finds in the variables what the program did.
#ifndef SHINGLE_COMPILER_DEPENDENCES_PIPELINING_H
#define SHINGLE_COMPILER_DEPENDENCES_PIPELINING_H

#include "Compiler/Effects/FindEffects.h"

namespace shingle::compiler {

/// Gives the variables that the replayed statements hand from one round to the
/// next. The runtime must set those back as each pass begins.
OrRefusal<std::set<SlotId>> checkPipelining(const Region &Code,
                                            const Evaluation &Evaluated);

} // namespace shingle::compiler

#endif
