/// \file
/// The way to the rewriter for Fortran. That is a library of its own, loaded
/// for the first Fortran source, so that C and C++ never pay for Flang.
#ifndef SHINGLE_COMPILER_DRIVER_FORTRAN_H
#define SHINGLE_COMPILER_DRIVER_FORTRAN_H

#include "Compiler/Command/Unit.h"
#include "Compiler/Driver/Driver.h"

namespace shingle::compiler {

/// Throws an Error if Shingle was built without Fortran.
Outcome rewriteFortran(const CompileCommand &Command, const Argument &Source,
                       const Request &What);

/// The one function that lib/shingle/fortran.so exports.
extern "C" [[gnu::visibility("default")]] void
shingle_rewrite_fortran(const CompileCommand &Command, const Argument &Source,
                        const Request &What, Outcome &Result);

/// As Analyzer::writeModules, but it may throw an Error.
bool compileModules(const Unit &Compile, const std::string &Folder);

} // namespace shingle::compiler

#endif
