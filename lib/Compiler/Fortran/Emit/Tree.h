/// \file
/// Questions about the shape and the text of a Program, beyond those that
/// lowering asks.
#ifndef SHINGLE_COMPILER_FORTRAN_EMIT_TREE_H
#define SHINGLE_COMPILER_FORTRAN_EMIT_TREE_H

#include "Compiler/Fortran/Lower/Syntax.h"

#include <functional>

namespace shingle::compiler::fortran {

/// The statements directly within \p Of, in the order of the source.
Statements childrenOf(const Statement &Of);

/// Visits \p Outer and all within it, parents first.
void walk(const Statement &Outer,
          const std::function<void(const Statement &)> &Visit);

/// All its text but its label. An OpenMP construct that has no end directive
/// ends with its body.
Span spanOf(const Statement &Of);

/// Where its label begins, or else its text.
Location startOf(const StatementText &Of);

/// Whether it belongs to the loop that follows it, as `parallel do` does.
bool isOnLoop(const OpenMp &Threads);

/// The constructs that start threads or a task around \p Inner, innermost
/// first. If \p Outer is given, they go as far out as that, and with it.
Statements teamsAround(const Statement &Inner,
                       const Statement *Outer = nullptr);

/// The name that \p Named goes by in \p In, which a `use` may have changed.
std::string nameIn(const Scope &In, const Symbol &Named);

/// The object that a designator selects a part of, or null if \p Of is a name
/// or no designator.
const Expr *containerOf(const Expr &Of);

/// The name with which a designator begins, or null if \p Of is none.
const Expr *baseOf(const Expr &Of);

/// The names of the variables that the calls in \p Calling are given, or given
/// parts of. Each comes once, and none is from a statement within it.
Exprs variablesPassedBy(const Statement &Calling);

/// Its text, in brackets unless it binds as tightly as a name.
std::string asOperand(const Expr &Of);

} // namespace shingle::compiler::fortran

#endif
