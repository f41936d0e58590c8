/// \file
/// Standard algorithms as the loops of sites. The analysis follows the loop in
/// the library's own definition. The edit then calls a twin from
/// shingle/algorithms.h, which makes the same iterations in strips.
#ifndef SHINGLE_COMPILER_CLANG_ALGORITHMS_H
#define SHINGLE_COMPILER_CLANG_ALGORITHMS_H

#include "Compiler/Sites/Site.h"
#include "Lowering.h"

namespace shingle::compiler {

/// `std::copy` and `std::fill` hide their loops behind dispatches. For such a
/// \p Function over plain elements in a row, this is a body that has the loop.
/// Otherwise it is null.
const ir::Node *lowerAsLoop(Lowering &L, const clang::FunctionDecl *Function);

/// For the call of an algorithm, leaving LoopSyntax::Through empty.
OrRefusal<LoopSyntax> editAlgorithm(const Lowering &L, const ir::Node *Call,
                                    bool InCallee);

} // namespace shingle::compiler

#endif
