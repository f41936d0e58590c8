/// \file
/// Prints the expressions of a module file as Fortran: the values of
/// parameters, the defaults of components, and bounds.
#ifndef SHINGLE_COMPILER_FORTRAN_MODULES_VALUES_H
#define SHINGLE_COMPILER_FORTRAN_MODULES_VALUES_H

#include "Compiler/Fortran/Modules/ModuleFile.h"

#include <functional>
#include <optional>

namespace shingle::compiler::fortran {

/// Gives nothing for a form that has no rule. \p NameOf spells a symbol.
std::optional<std::string>
printValue(const ModuleFile &File, const Item &Value,
           const std::function<std::string(const Entry &)> &NameOf);

} // namespace shingle::compiler::fortran

#endif
