/// \file
/// Lowering is a set of free functions, grouped in files by subject. All their
/// state is in a Context.
///
///     Scopes -- Statements -- Jumps Loops Threads Allocations Assignments
///                   |
///     Expressions -- Calls -- Arguments Dispatch Intrinsics Libraries Mpi
///                   |
///     Arrays -- Designators -- Views -- Entities -- Types -- Builder
#ifndef SHINGLE_COMPILER_FORTRAN_LOWER_CONTEXT_H
#define SHINGLE_COMPILER_FORTRAN_LOWER_CONTEXT_H

#include "Entities.h"
#include "Lowering.h"
#include "Syntax.h"

#include "Compiler/IR/Queries.h"
#include "Support/Scoped.h"

namespace shingle::compiler::fortran {

class Jumps;

/// What holds within the procedure that is being lowered.
struct Procedure {
  const Scope *Unit = nullptr;
  const ir::Function *Lowered = nullptr;
  Jumps *Leaving = nullptr;
  /// The variables of the `do` loops under way, which nothing else may set.
  std::set<const Symbol *> Counters = {};
  /// Within an array statement, the present element of each operand.
  std::map<const Expr *, Node> Elements = {};
  /// Within a statement function, the values of its dummies.
  std::map<const Symbol *, Node> Values = {};
  /// Within a `forall` whose iterations may read what others write.
  bool InForall = false;
  /// Within a `where`, which reallocates nothing.
  bool InWhere = false;
};

struct Lowering::Context {
  explicit Context(const Program &Source);

  const Program &Source;
  bool FastMath = false;
  ir::Module Out;
  Builder B{Out};
  Types Typed{B};
  EntityTable Named{Source, B, Typed};
  Procedure Now;

  std::map<const Statement *, Node> Statements;
  std::map<Node, const Statement *> StatementOrigins;
  std::map<Node, const Expr *> ExprOrigins;
  std::map<Node, const Call *> CallOrigins;
  /// The expressions that lowering has made up, as for the sections of clauses.
  std::deque<Expr> MadeUp;
  /// The variables that `shingle_use_1` and so on stand for.
  SymbolList Imports;
};

using Context = Lowering::Context;

/// Makes nodes at the place of \p E, if it has one, while it lasts.
inline Scoped<Location> placeOf(Context &C, const Expr *E) {
  return {C.B.At, E->At.Begin ? E->At.Begin : C.B.At};
}

// Expressions.cpp

/// The value of a scalar, or of the present element of an array operand.
Node lowerValue(Context &C, const Expr *E);
/// The same as an integer of 64 bits, or \p Default if \p E is null.
Node lowerIndex(Context &C, const Expr *E, Node Default = nullptr);

// Arrays.cpp

/// Evaluates \p E, of any rank, for its effects alone.
Node lowerReads(Context &C, const Expr *E);

// Scopes.cpp

/// Gives every procedure of the file its function.
void lowerUnits(Context &C);
Node lowerBlock(Context &C, const Block &Construct);
/// Leaves the procedure, with its result.
Node lowerReturn(Context &C);

// Statements.cpp

Node lowerStatement(Context &C, const Statement *Written);
/// A Block, which begins with \p First.
Node lowerBody(Context &C, const Statements &List, ir::Nodes First = {});

// Loops.cpp

using MakeBody = std::function<Node()>;

/// A loop as `do` has it. Null \p Step is 1.
Node countedLoop(Context &C, const ir::Symbol *Counter, bool Declares,
                 Node First, Node Last, Node Step, const MakeBody &Body,
                 Node CutIf = nullptr);
/// With \p OwnsVariable, the variable exists only within the loop.
Node controlledLoop(Context &C, const LoopControl &Control,
                    const MakeBody &Body, bool OwnsVariable = false);
Node lowerDo(Context &C, const Statement *Written, const Do &Loop);

// Assignments.cpp

Node lowerAssignment(Context &C, const Assignment &Written);
Node lowerWhere(Context &C, const Where &Construct);
/// Whether no iteration of a `forall` reads what another writes.
bool isIndependent(const Do &Forall);

// Threads.cpp

Node lowerDirective(Context &C, const OpenMp &Construct);

} // namespace shingle::compiler::fortran

#endif
