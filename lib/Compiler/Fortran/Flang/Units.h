/// \file
/// Copies the program units of a source, and marks those whose names cannot be
/// trusted.
#ifndef SHINGLE_COMPILER_FORTRAN_FLANG_UNITS_H
#define SHINGLE_COMPILER_FORTRAN_FLANG_UNITS_H

#include "Compiler/Fortran/Flang/Places.h"
#include "Compiler/Fortran/Modules/Conversion.h"

namespace shingle::compiler::fortran {

/// Fills \p Tree from \p Parsed, which \p Context has analysed.
void readUnits(Program &Tree, const parser::Program &Parsed, Places &Where,
               semantics::SemanticsContext &Context,
               const ConvertedModules &Modules);

} // namespace shingle::compiler::fortran

#endif
