/// \file
/// The procedure that an early entry runs: a copy of a site's kernel, internal
/// to the site's program unit.
///
/// It gets the variables of the site's procedure as arguments where it can.
/// With those by host association, gfortran would build a trampoline, which
/// needs an executable stack. And if the site is itself in an internal
/// procedure, the interior is beside that and cannot see them.
#ifndef SHINGLE_COMPILER_FORTRAN_EXCHANGES_INTERIOR_H
#define SHINGLE_COMPILER_FORTRAN_EXCHANGES_INTERIOR_H

#include "Compiler/Exchanges/ExchangeFrontEnd.h"
#include "Compiler/Fortran/Lower/Lowering.h"
#include "Compiler/Rewrite/Editor.h"

namespace shingle::compiler::fortran {

struct Closure {
  /// The procedure or main program that is to contain the interior.
  const Scope *Host = nullptr;
  /// The interior's dummies after the kernel, and all that declares them and
  /// its own variables.
  Lines Dummies = {}, Uses = {}, Declarations = {};
  /// Its first statements.
  Lines Entry = {};

  /// What the site must declare, and the statements that store the address of
  /// each argument in the array Name, from its third element.
  Lines SiteDeclarations = {}, Capture = {};
  std::string Name = {};
  /// The variables that the site's new code may name, and that a parallel
  /// region around it does not.
  Lines Shared = {};
  /// The main program's variables that the interior may use as its host's. They
  /// last anyway, but gfortran makes them static only if they are saved.
  Lines Saved = {};
};

/// \p Suffix ends the names that are made for the site.
OrRefusal<Closure> closureOf(const Program &Source, const Lowering &Lowered,
                             const InteriorRequest &Asked,
                             const std::string &Suffix);

} // namespace shingle::compiler::fortran

#endif
