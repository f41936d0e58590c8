/// \file
/// Finds each `!$shingle` directive, and the statement that it stands on. To
/// Flang they are comments, so the search goes by lines.
#ifndef SHINGLE_COMPILER_FORTRAN_EMIT_DIRECTIVES_H
#define SHINGLE_COMPILER_FORTRAN_EMIT_DIRECTIVES_H

#include "Compiler/Fortran/Syntax/Program.h"
#include "Compiler/Rewrite/Options.h"
#include "Compiler/Sites/FormSites.h"

namespace shingle::compiler::fortran {

struct Directives {
  /// Those that are well formed, in the order of the source. Their names are in
  /// lower case.
  std::vector<Mark> Marks;
  /// By Mark::At: the statement, or why there is none.
  std::map<Location, OrRefusal<const Statement *>> Places;
  /// One for each of the others.
  std::vector<Diagnostic> Errors;
};

Directives findDirectives(const Program &Source);

} // namespace shingle::compiler::fortran

#endif
