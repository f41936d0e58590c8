/// \file
/// Copies the statements of a procedure, and links each to its construct and
/// its scope.
#ifndef SHINGLE_COMPILER_FORTRAN_FLANG_CONSTRUCTS_H
#define SHINGLE_COMPILER_FORTRAN_FLANG_CONSTRUCTS_H

#include "Compiler/Fortran/Flang/Expressions.h"

namespace shingle::compiler::fortran {

/// What the readers of one source share.
struct Reading {
  Program &Tree;
  semantics::SemanticsContext &Context;
  Places &Where;
  Entities &Known;
  Expressions &Values;
};

struct Body {
  Statements Top;
  /// The declarations of each `block` in it.
  std::vector<Parts> Declarations;
};

Body readBody(const Reading &With, const parser::Block &Of, const Scope &In);

} // namespace shingle::compiler::fortran

#endif
