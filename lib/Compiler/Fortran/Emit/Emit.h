/// \file
/// The emitter of streaming sites.
#ifndef SHINGLE_COMPILER_FORTRAN_EMIT_EMIT_H
#define SHINGLE_COMPILER_FORTRAN_EMIT_EMIT_H

#include "Compiler/Fortran/Emit/Edits.h"
#include "Compiler/Fortran/Lower/Lowering.h"
#include "Compiler/Rewrite/Unit.h"

namespace shingle::compiler::fortran {

/// Calls into libshingle. Adds nothing if it refuses.
std::optional<Refusal> emitRuntime(const Chain &Sites, const Lowering &Lowered,
                                   const RewriteOptions &Options, Edits &Out);

/// Sends the file's probes through the runtime, with the receives that may
/// follow them, if a probe may meet the tiles of a match. Gives a warning for
/// each that cannot be edited.
std::vector<Diagnostic> routeProbes(const TakenCalls &Taken, Edits &Out);

} // namespace shingle::compiler::fortran

#endif
