/// \file
/// Prints a Program for people and for tests.
#ifndef SHINGLE_COMPILER_FORTRAN_SYNTAX_DUMP_H
#define SHINGLE_COMPILER_FORTRAN_SYNTAX_DUMP_H

#include "Compiler/Fortran/Syntax/Program.h"

namespace shingle::compiler::fortran {

/// With the structure in brackets, as in `(+ a[i] (call f 1))`.
std::string dump(const Expr *Of);
/// As in `x: real(8) [0:n] dummy in`.
std::string dump(const Symbol &Of);
/// A line for each statement, with those within a construct indented.
std::string dump(const Statements &Of);
std::string dump(const Program &Of);

} // namespace shingle::compiler::fortran

#endif
