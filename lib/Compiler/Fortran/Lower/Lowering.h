/// \file
/// Lowers a Fortran program to the IR, and finds the way back from each part of
/// the IR to the source.
///
/// A function's body is a Block that begins with the declarations of its
/// variables, and so is a `block` or an `associate`. Each arm of a branch and
/// the body of each loop is a Block too. A counted `do` is a Loop. So is an
/// array assignment that may be cut: a nest with its last dimension outermost,
/// whose counters run from 0. Any other loop that lowering makes is within an
/// expression, where no site looks for one.
#ifndef SHINGLE_COMPILER_FORTRAN_LOWER_LOWERING_H
#define SHINGLE_COMPILER_FORTRAN_LOWER_LOWERING_H

#include "Compiler/Effects/Names.h"
#include "Compiler/Fortran/Syntax/Program.h"
#include "Compiler/IR/Module.h"

namespace shingle::compiler::fortran {

class Lowering {
public:
  /// \p Source must outlive it. \p FastMath says that the compiler may
  /// rearrange floating-point expressions.
  explicit Lowering(const Program &Source, bool FastMath = false);
  ~Lowering();

  const Program &program() const;
  const ir::Module &module() const;

  // Each of these gives null if there is no such thing.

  /// For a main program, or a procedure that the file defines.
  const ir::Function *functionOf(const Scope *Unit) const;
  /// For any procedure. It is never null.
  const ir::Function *functionOf(const Symbol &Procedure) const;
  const Scope *scopeOf(const ir::Function *Defined) const;
  /// The procedure, whether or not the file defines it.
  const Symbol *symbolOf(const ir::Function *Callee) const;
  /// Null for a variable that lowering has made up, such as a bound that is
  /// fixed at entry. Of the variables in one place of a common block, it is the
  /// first.
  const Symbol *symbolOf(const ir::Symbol *Variable) const;

  /// Whether an internal procedure uses \p Variable, which is its host's.
  bool isCaptured(const Symbol &Variable) const;

  const ir::Node *nodeOf(const Statement *Written) const;
  /// The innermost statement that \p N is, or is a part of.
  const Statement *statementOf(const ir::Node *N) const;
  /// The expression that \p N itself was made from, such as an argument.
  const Expr *exprOf(const ir::Node *N) const;
  /// For an ir::Call.
  const Call *callOf(const ir::Node *N) const;

  /// What can be named just ahead of \p N, which is in a function. A variable
  /// of a module that has no name there is spelled `shingle_use_1` or the like.
  /// A made-up variable is spelled as an expression.
  std::unique_ptr<Names> namesAt(const ir::Node *N) const;
  /// The `use` statements that give their meaning to such names in \p Text.
  std::vector<std::string> usesFor(std::string_view Text) const;

  struct Context;

private:
  std::unique_ptr<Context> State;
};

} // namespace shingle::compiler::fortran

#endif
