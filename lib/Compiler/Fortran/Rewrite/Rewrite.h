/// \file
/// The rewriter's entry point for Fortran. It finds a program's directives,
/// lowers it, forms its sites and edits its text.
#ifndef SHINGLE_COMPILER_FORTRAN_REWRITE_REWRITE_H
#define SHINGLE_COMPILER_FORTRAN_REWRITE_REWRITE_H

#include "Compiler/Fortran/Emit/VectorMath.h"
#include "Compiler/Fortran/Syntax/Program.h"
#include "Compiler/Rewrite/Options.h"

namespace shingle::compiler::fortran {

/// The result's Diagnostics are at places in Source.Text. It has one file, the
/// main one, unless nothing changed or there was an error. That needs the
/// folder of `shingle/shingle.fi` on its include path. The options for C's
/// text, which are KeepLines, Indent and Prelude, have no effect.
RewriteResult rewrite(const Program &Source, const RewriteOptions &Options,
                      VectorMath Vectors, bool FastMath = false);

} // namespace shingle::compiler::fortran

#endif
