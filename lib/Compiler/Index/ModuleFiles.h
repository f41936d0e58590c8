/// \file
/// Gives the index its own copies of a project's Fortran modules. A build
/// compiles a module before its users, so when the module's file asks what the
/// sites need of it, their files cannot yet be parsed from the build's modules.
#ifndef SHINGLE_COMPILER_INDEX_MODULEFILES_H
#define SHINGLE_COMPILER_INDEX_MODULEFILES_H

#include "Compiler/Index/Analyzer.h"
#include "Compiler/Index/Cache.h"
#include "Compiler/Index/Survey.h"

namespace shingle::compiler {

/// Sets each unit's Uses and OtherModules. Of several units that define one
/// module, a user gets the one whose path is most like its own.
void linkModules(std::vector<SurveyedUnit> &Units);

/// Folders in \p Kept with the modules that \p User uses, which are made unless
/// they are there. One that does not compile is left out.
Words provideModules(const SurveyedUnit &User, const Cache &Kept,
                     Analyzer &Compiler);

} // namespace shingle::compiler

#endif
