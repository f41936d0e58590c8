/// \file
/// A loop of rounds is pipelined by running its body in passes: the head and
/// the calls of round `k + 1`, and then the tail of round `k`. Variables are
/// not kept for each round, so this asks whether each pass finds in them what
/// the program did.
#ifndef SHINGLE_COMPILER_DEPENDENCES_PIPELINING_H
#define SHINGLE_COMPILER_DEPENDENCES_PIPELINING_H

#include "Compiler/Effects/FindEffects.h"

namespace shingle::compiler {

/// \p Body has the statements of Region::Phases, in order.
std::optional<Refusal> checkPipelining(const Region &Code,
                                       const ir::Nodes &Body,
                                       const Evaluation &Evaluated);

} // namespace shingle::compiler

#endif
