/// \file
/// Questions about the source's tree that need no lowering.
#ifndef SHINGLE_COMPILER_FORTRAN_LOWER_SYNTAX_H
#define SHINGLE_COMPILER_FORTRAN_LOWER_SYNTAX_H

#include "Compiler/Fortran/Syntax/Program.h"

#include <functional>

namespace shingle::compiler::fortran {

/// Visits \p E, which may be null, and the expressions within it. Skips those
/// within one for which \p Visit gives false.
void walk(const Expr *E, const std::function<bool(const Expr *)> &Visit);

/// The lists of statements that are directly within \p Construct.
std::vector<const Statements *> bodiesOf(const Statement &Construct);

/// The subscripts and the bounds of substrings, anywhere in a designator.
Exprs subscriptsOf(const Expr *Designator);

/// The name that a designator begins with, or null for any other expression.
const Symbol *rootOf(const Expr *E);
/// The variable or the component that \p E is the whole of, or null.
const Symbol *wholeOf(const Expr *E);
/// Whether \p E designates memory, unlike a constant or a result.
bool isVariable(const Expr *E);

/// Whether \p Made works on each element of its arguments by itself.
bool isElemental(const Call &Made);
/// Whether to evaluate \p E once more, or once less, could be seen.
bool isImpure(const Expr *E);

/// Whether the language allows the variable \p Other to share memory with
/// \p Target.
bool mayOverlap(const Expr *Target, const Expr *Other);

/// Whether an object of the type owns memory that a copy must copy too.
bool holdsAllocatable(const Type &Ty);
/// Whether to assign or to end an object of the type may run a procedure.
bool mayRunCode(const Type &Ty);

/// \p Declared may be null.
bool isAllocatableOrPointer(const Symbol *Declared);

/// Whether \p Where, which may be null, is a module or a submodule.
bool isModule(const Scope *Where);
/// Whether a procedure or a main program contains \p Procedure.
bool isInternal(const Scope &Procedure);
/// The procedure, main program or module that \p Inner is, or is a construct
/// of.
const Scope *unitOf(const Scope *Inner);
bool isWithin(const Scope *Inner, const Scope *Outer);
/// What \p Word means in \p Where, or null.
const Symbol *lookUp(const Scope *Where, const std::string &Word);
/// The program's own symbol that hides the intrinsic function \p Word in
/// \p Where, or null.
const Symbol *hiderOf(const Scope *Where, const std::string &Word);

} // namespace shingle::compiler::fortran

#endif
