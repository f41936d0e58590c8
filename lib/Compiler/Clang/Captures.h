/// \file
/// A closure's copy of a variable has no name at a site. The variable's own
/// name will do if the two cannot differ while the closure is in use.
#ifndef SHINGLE_COMPILER_CLANG_CAPTURES_H
#define SHINGLE_COMPILER_CLANG_CAPTURES_H

#include "Program.h"

namespace shingle::compiler {

/// Whether \p Variable may change between the making of \p Closure, which
/// copies it, and the last call of that.
bool mayDifferFromCopy(const Program &TU, const clang::VarDecl *Variable,
                       const clang::CXXRecordDecl *Closure);

} // namespace shingle::compiler

#endif
