/// \file
/// MPI calls that are no site's, and whose effects on memory are plain to see:
/// a barrier, a call that moves a few values between named variables, and the
/// making of a datatype.
#ifndef SHINGLE_COMPILER_EFFECTS_SMALLCALLS_H
#define SHINGLE_COMPILER_EFFECTS_SMALLCALLS_H

#include "Compiler/IR/Nodes.h"

namespace shingle::compiler {

struct Context;

/// Whether \p Call is a barrier, or else broadcasts, reduces or sends a few
/// values of MPI's own types, by MPI's own operator, or gathers one variable.
bool isSmallCall(const ir::Node *Call);

/// Evaluates \p Call and gives true, if the region allows such a call where it
/// stands. See Region::PassesCalls and Region::Surveys.
bool evaluateSmallCall(Context &C, const ir::Node *Call);

} // namespace shingle::compiler

#endif
