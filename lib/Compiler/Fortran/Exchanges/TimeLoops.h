/// \file
/// The `do` around a site whose kernel is in the next iteration; see
/// Exchanges/BackEdge.h.
#ifndef SHINGLE_COMPILER_FORTRAN_EXCHANGES_TIMELOOPS_H
#define SHINGLE_COMPILER_FORTRAN_EXCHANGES_TIMELOOPS_H

#include "Compiler/Fortran/Emit/Edits.h"
#include "Compiler/Fortran/Lower/Lowering.h"

namespace shingle::compiler::fortran {

/// The functions below take only a loop that has passed this.
std::optional<Refusal> checkTimeLoop(const ir::Node *Loop,
                                     const Lowering &Lowered);

/// What an early entry does for the header: it steps the variable, or returns
/// if the test fails.
std::string copyOfHeader(const Statement &Loop);

/// \p Begin, for all iterations but the last of a counted loop. Its bound is
/// evaluated only once, so a new variable \p Bound keeps it.
Lines unlessLast(const Statement &Loop, Lines Begin, const std::string &Bound,
                 Edits &Out);

} // namespace shingle::compiler::fortran

#endif
