/// \file
/// Copies the statements that hold no others.
#ifndef SHINGLE_COMPILER_FORTRAN_FLANG_ACTIONS_H
#define SHINGLE_COMPILER_FORTRAN_FLANG_ACTIONS_H

#include "Compiler/Fortran/Flang/Expressions.h"

namespace shingle::compiler::fortran {

using StatementKind = decltype(Statement::Kind);

/// An Exit or a Cycle does not yet know its construct.
StatementKind readAction(Expressions &Values, const parser::ActionStmt &Of);
StatementKind readAction(Expressions &Values, const parser::AssignmentStmt &Of);
StatementKind readAction(Expressions &Values,
                         const parser::PointerAssignmentStmt &Of);

/// The labels that an alternate return or an assigned `go to` may reach.
std::vector<int> hiddenJumps(const parser::ActionStmt &Of);

} // namespace shingle::compiler::fortran

#endif
