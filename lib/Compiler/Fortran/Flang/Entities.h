/// \file
/// Copies Flang's symbols, types and scopes, each as it is first asked for.
#ifndef SHINGLE_COMPILER_FORTRAN_FLANG_ENTITIES_H
#define SHINGLE_COMPILER_FORTRAN_FLANG_ENTITIES_H

#include "Compiler/Fortran/Flang/Places.h"

namespace shingle::compiler::fortran {

class Entities {
public:
  Entities(Program &Tree, Places &Where, semantics::SemanticsContext &Context);

  Symbol &symbolOf(const semantics::Symbol &Named);
  /// With its names, unless it is a module without source.
  Scope &scopeOf(const semantics::Scope &Read);

  Type typeOf(const semantics::Symbol &Named);
  Type typeOf(const std::optional<evaluate::DynamicType> &Read);

  /// The name that its own module knows it by.
  static std::string nameOf(const semantics::Symbol &Named);

  Expr &add(Expr New) { return Tree.AllExprs.emplace_back(std::move(New)); }
  /// A Name that stands nowhere in the source.
  Expr &mention(const semantics::Symbol &Named);

private:
  /// The module, any submodule, and the name.
  using Path = std::vector<std::string>;

  void findSeparateBodies(const semantics::Scope &Within);
  const semantics::Symbol &definitionOf(const semantics::Symbol &Named) const;
  Scope &moduleAt(const Path &Names);
  void addNames(Scope &To, const semantics::Scope &Read);
  void describeStorage(Symbol &New, const semantics::Symbol &Named);
  void describeShape(Symbol &New, const semantics::Symbol &Named);
  void describeProcedure(Symbol &New, const semantics::Symbol &Named);
  const DerivedType &derivedTypeOf(const semantics::DerivedTypeSpec &Read);

  Program &Tree;
  Places &Where;
  semantics::SemanticsContext &Context;
  std::map<const semantics::Symbol *, Symbol *> Symbols;
  std::map<const semantics::Scope *, Scope *> Scopes;
  std::map<const semantics::Scope *, DerivedType *> Types;
  std::map<Path, Scope *> Modules;
  /// The separate module procedures that the file defines.
  std::map<Path, const semantics::Symbol *> SeparateBodies;
};

} // namespace shingle::compiler::fortran

#endif
