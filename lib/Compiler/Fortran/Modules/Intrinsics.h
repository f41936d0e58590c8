/// \file
/// Flang's own module files, such as that of `iso_c_binding`. The build copies
/// them into the library, so that they are found wherever it is installed.
#ifndef SHINGLE_COMPILER_FORTRAN_MODULES_INTRINSICS_H
#define SHINGLE_COMPILER_FORTRAN_MODULES_INTRINSICS_H

#include "Compiler/Fortran/Modules/Conversion.h"

namespace shingle::compiler::fortran {

/// With gfortran's values where the two differ.
std::vector<FlangModule> intrinsicModules();
bool isIntrinsicModule(std::string_view Name);
bool intrinsicModuleMentions(std::string_view Module, std::string_view Name);

/// \p Text after the header that Flang expects of a module file.
std::string withHeader(std::string_view Text);

} // namespace shingle::compiler::fortran

#endif
