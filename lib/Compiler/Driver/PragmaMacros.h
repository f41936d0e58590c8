/// \file
/// Macros that stand for a pragma in a build that preprocesses twice.
///
///     #define SHARED #pragma omp for
///
/// No compiler takes that. But the output of `-E` has the pragma on a line of
/// its own, and a compile of that output obeys it. The rewrite happens in the
/// first stage, and so must read such a macro as `_Pragma("omp for")`.
#ifndef SHINGLE_COMPILER_DRIVER_PRAGMAMACROS_H
#define SHINGLE_COMPILER_DRIVER_PRAGMAMACROS_H

namespace clang {
class Preprocessor;
} // namespace clang

namespace shingle::compiler {

/// Holds for the macros that are defined from now on.
void obeyPragmaMacros(clang::Preprocessor &Macros);

} // namespace shingle::compiler

#endif
