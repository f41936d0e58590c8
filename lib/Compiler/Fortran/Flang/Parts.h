/// \file
/// Lists what a piece of Flang's parse tree holds, whatever its form. So the
/// many forms of I/O statements and directives need no rule each, and nothing
/// within them is overlooked.
#ifndef SHINGLE_COMPILER_FORTRAN_FLANG_PARTS_H
#define SHINGLE_COMPILER_FORTRAN_FLANG_PARTS_H

#include "Compiler/Fortran/Flang/Flang.h"

namespace shingle::compiler::fortran {

/// The outermost nodes of each kind, in the order of the source.
struct Parts {
  using Operand = std::variant<const parser::Expr *, const parser::Variable *,
                               const parser::Designator *, const parser::Name *,
                               const parser::InputImpliedDo *,
                               const parser::OutputImpliedDo *>;
  using Inner = std::variant<const parser::ExecutionPartConstruct *,
                             const parser::DoConstruct *,
                             const parser::Statement<parser::AssignmentStmt> *>;
  struct Line {
    parser::CharBlock Source;
    std::optional<parser::Label> Label = {};
    bool IsDirective = false;
  };

  std::vector<Operand> Operands;
  std::vector<Inner> Within;
  /// Its own statements and directives, not those Within.
  std::vector<Line> Lines;
  std::vector<const parser::UseStmt *> Uses;
  std::vector<const parser::OmpClause *> Clauses;
  /// The name of its OpenMP directive.
  std::string Directive;
  const parser::IoUnit *Unit = nullptr;
  /// Where it may jump to.
  std::vector<int> Labels;
};

/// Defined for the nodes that Parts.cpp lists.
template <class Node> Parts partsOf(const Node &Whole);

/// All `use` statements, at any depth.
std::vector<const parser::UseStmt *> usesIn(const parser::Program &Whole);

} // namespace shingle::compiler::fortran

#endif
