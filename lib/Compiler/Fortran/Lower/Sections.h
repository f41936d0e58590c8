/// \file
/// The sections of `writes` and `reads` clauses, as code that touches them.
#ifndef SHINGLE_COMPILER_FORTRAN_LOWER_SECTIONS_H
#define SHINGLE_COMPILER_FORTRAN_LOWER_SECTIONS_H

#include "Context.h"

#include "Compiler/IR/Pragma.h"

namespace shingle::compiler::fortran {

/// Whether a clause may call the intrinsic \p Word.
bool isClauseFunction(const std::string &Word);

/// A name means what it does in the first of \p Scopes that has it. For a
/// section that makes no sense, the code is a refusal.
Node lowerSection(Context &C, const Section &Listed, bool Writes,
                  const std::vector<const Scope *> &Scopes);

} // namespace shingle::compiler::fortran

#endif
