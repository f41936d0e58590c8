/// \file
/// Finds the commands that compile the user's files.
#ifndef SHINGLE_COMPILER_DRIVER_DATABASE_H
#define SHINGLE_COMPILER_DRIVER_DATABASE_H

#include "Compiler/Command/Unit.h"

namespace shingle::compiler {

/// Each of \p Files under \p Flags, which may start with a compiler. Here and
/// below, a file that is missing or in another language is an Error.
std::vector<Unit> unitsFromFlags(const Words &Files, const Words &Flags);

/// Every compile of \p Files, or of all sources if there are none, with
/// \p Flags added. \p Build is a compile_commands.json or its folder.
std::vector<Unit> unitsFromDatabase(const std::string &Build,
                                    const Words &Files, const Words &Flags);

/// The nearest folder above \p File whose database lists it, or nothing. A
/// header is listed by none, and takes the nearest.
std::string findDatabase(const std::string &File);

} // namespace shingle::compiler

#endif
