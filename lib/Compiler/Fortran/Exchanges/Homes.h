/// \file
/// Which code enters each address in a file's table. C does all that in one
/// constructor. Fortran has none, and no one scope can name all of a file's
/// variables.
#ifndef SHINGLE_COMPILER_FORTRAN_EXCHANGES_HOMES_H
#define SHINGLE_COMPILER_FORTRAN_EXCHANGES_HOMES_H

#include "Compiler/Fortran/Syntax/Program.h"

namespace shingle::compiler::fortran {

struct Home {
  enum class Kind {
    /// The file's loader, for what another file's module gives it by `use`.
    Used,
    /// The same, for an external procedure.
    External,
    /// The same, for a procedure that it can have only by its name to the
    /// linker.
    Linked,
    /// A procedure that is added to the module or submodule In, and that the
    /// loader calls. It can name what is private.
    Module,
    /// The procedure In, as it is entered: for its saved variables, and for
    /// those of a main program.
    Procedure,
    /// Each inspected procedure that has the common block.
    Common
  };

  Kind By;
  const Symbol *Of;
  const Scope *In = nullptr;
};

/// Nothing if its address cannot be taken, or changes as the program runs.
std::optional<Home> homeOf(const Program &Source, const Symbol &Entity);
/// For the table of a type, whose name is then Home::Of.
std::optional<Home> homeOf(const Program &Source, const DerivedType &Ty);

} // namespace shingle::compiler::fortran

#endif
