/// \file
/// The emitters: from sites to edits.
#ifndef SHINGLE_COMPILER_EMIT_EMIT_H
#define SHINGLE_COMPILER_EMIT_EMIT_H

#include "CDialect.h"
#include "Edits.h"

#include "Compiler/Terms/CPrinter.h"

namespace shingle::compiler {

/// Calls into libshingle.
void emitRuntime(const Chain &Sites, const RewriteOptions &Options, Edits &Out);

/// Explicit MPI calls. Adds nothing if the site is not regular enough.
std::optional<Refusal> emitPlain(const Chain &Sites, Edits &Out);
/// The helpers that plain code needs.
std::string plainPrelude();

/// Does what Lending::ForceInlineAt asks, if anything.
void forceInline(const Lending &Callee, Edits &Out);

/// The first value of a counted loop, as its variable holds it.
std::string firstValue(const LoopSyntax &Loop, const Edits &Out);

} // namespace shingle::compiler

#endif
