/// \file
/// Where a pragma stands in the syntax tree, and where its site's variable can.
#ifndef SHINGLE_COMPILER_CLANG_PLACEMENT_H
#define SHINGLE_COMPILER_CLANG_PLACEMENT_H

#include "Compiler/Sites/FormSites.h"
#include "Program.h"
#include "Scope.h"

namespace shingle::compiler {

/// The first statement of \p Body after \p At. Null if the pragma is in a
/// lambda, a local class or an expression, or ends its block.
const clang::Stmt *statementAfter(const Source &Text, const clang::Stmt *Body,
                                  clang::SourceLocation At);

/// Whether \p Pragma, one of \p All, is to have no statement though it stands
/// in
/// \p Function.
bool isLeftAlone(const Program &TU, const clang::FunctionDecl *Function,
                 const Mark &Pragma, const std::vector<Mark> &All);

/// For a pragma that stands on no statement.
Verdict unplaced(const Program &TU, const Mark &Pragma,
                 const std::vector<Mark> &All);

/// Sets Site::HoistTo if a jump or a label could come between the variable of
/// \p Made, which starts at \p Home, and its scope.
void hoistPastJumps(const Program &TU, const StatementPath &Home, Site &Made);

} // namespace shingle::compiler

#endif
