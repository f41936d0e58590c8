/// \file
/// Runs a command with Fortran sources in steps. A source can be rewritten only
/// once those before it have made their modules, and its rewritten text needs
/// flags that would not suit the others.
#ifndef SHINGLE_COMPILER_DRIVER_STEPS_H
#define SHINGLE_COMPILER_DRIVER_STEPS_H

#include "Compiler/Command/CompileCommand.h"

#include <functional>

namespace shingle::compiler {

/// Gives \p Run commands that together do what \p Command does, and returns its
/// exit status. Each has at most one source, and writes no dependency file:
/// those are made from the real sources, and name \p Dependency too unless it
/// is empty.
int runInSteps(const CompileCommand &Command, const std::string &Dependency,
               const std::function<int(const CompileCommand &)> &Run);

} // namespace shingle::compiler

#endif
