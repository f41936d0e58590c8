/// \file
/// Gives each variable and procedure its entity in the IR, when it is first
/// asked for.
///
/// | A variable that is            | becomes                                 |
/// |-------------------------------|-----------------------------------------|
/// | a scalar dummy                | a reference, or a pointer if optional   |
/// | a dummy of explicit shape     | a pointer to its first element          |
/// | a dummy of assumed shape      | a reference to a descriptor             |
/// | allocatable, a pointer        | a descriptor                            |
/// | a scalar that overlaps others | a reference                             |
/// | any other array               | one row of all its elements             |
///
/// The bounds that are fixed as a scope is entered are kept in made-up
/// variables, as gfortran keeps them.
#ifndef SHINGLE_COMPILER_FORTRAN_LOWER_ENTITIES_H
#define SHINGLE_COMPILER_FORTRAN_LOWER_ENTITIES_H

#include "Types.h"

namespace shingle::compiler::fortran {

/// A fact about an array that is fixed as its scope is entered.
struct FixedFact {
  enum class Kind { First, Lower, Extent, Stride };

  const Symbol *Array;
  Kind Asks;
  int Dimension = 0;
  /// The stride is in bytes, and not in elements.
  bool InBytes = false;
};

/// Where an array's facts are kept. Null stands for a constant bound, for the
/// stride of a contiguous array, and for what the variable itself tells.
struct FixedShape {
  struct Axis {
    const ir::Symbol *Lower = nullptr, *Extent = nullptr, *Stride = nullptr;
  };

  const ir::Symbol *First = nullptr;
  std::vector<Axis> Axes = {};
  bool InBytes = false;
};

class EntityTable {
public:
  EntityTable(const Program &Source, Builder &B, Types &Typed);

  const ir::Symbol *variable(const Symbol &Declared);
  /// A variable of \p Owner that the source does not have.
  const ir::Symbol *madeUp(std::string Name, const ir::Type *Ty,
                           const ir::Function *Owner);

  /// For an array that is no allocatable and no pointer.
  const FixedShape &shapeOf(const Symbol &Array);
  /// Makes that of an associate name, whose selector decides it.
  const FixedShape &associate(const Symbol &Array, int Rank, bool Contiguous,
                              bool InBytes);

  /// Says that \p Within uses the variable, which may be its host's.
  void noteUse(const Symbol &Declared, const Scope *Within);
  /// Says that a procedure gets the variable's address.
  void noteAddressTaken(const Symbol &Declared);
  /// The variables of \p Owner that have been asked for, in that order.
  const SymbolList &usedIn(const Scope *Owner) { return Used[Owner]; }

  ir::Function &function(const Scope &Unit);
  const ir::Function *function(const Symbol &Procedure);
  /// An intrinsic, or a function of MPI by its name in C. \p Describe fills in
  /// a new one.
  const ir::Function *
  library(const std::string &Name, const ir::Type *Result,
          const std::function<void(ir::Function &)> &Describe = {});

  // Each of these gives null if there is no such thing.

  const Symbol *originOf(const ir::Symbol *Lowered) const;
  const FixedFact *factOf(const ir::Symbol *MadeUp) const;
  const Symbol *originOf(const ir::Function *Lowered) const;
  const Scope *scopeOf(const ir::Function *Lowered) const;
  const ir::Function *definitionOf(const Scope *Unit) const;

private:
  bool overlapsScalar(const Symbol &Scalar);
  const ir::Type *typeOf(const Symbol &Declared);
  ir::Symbol &makeVariable(const Symbol &Declared);
  const ir::Symbol *keep(FixedFact Fact, const ir::Type *Ty);
  const ir::Function *ownerOf(const Symbol &Declared);

  Builder &B;
  Types &Typed;
  std::map<const Symbol *, ir::Symbol *> Variables;
  /// By block, offset, the type of the element, and whether it is an array.
  std::map<std::tuple<std::string, int64_t, const ir::Type *, bool>,
           ir::Symbol *>
      InCommon;
  /// The scalars of each common block, as any scope lays it out.
  std::map<std::string, SymbolList> CommonScalars;
  std::map<const Scope *, SymbolList> Used;
  std::map<const Symbol *, FixedShape> Shapes;
  std::map<const ir::Symbol *, const Symbol *> VariableOrigins;
  std::map<const ir::Symbol *, FixedFact> Facts;

  std::map<const Scope *, ir::Function *> Definitions;
  /// Those without a definition, by Function::Id or by a library's name.
  std::map<std::string, const ir::Function *> Externals, Libraries;
  std::map<const ir::Function *, const Symbol *> FunctionOrigins;
  std::map<const ir::Function *, const Scope *> Scopes;
};

} // namespace shingle::compiler::fortran

#endif
