/// \file
/// Skims Fortran text, as Scan.h does C. It only has to guess well: what it
/// finds chooses the files that Flang parses.
#ifndef SHINGLE_COMPILER_COMMAND_FORTRANSCAN_H
#define SHINGLE_COMPILER_COMMAND_FORTRANSCAN_H

#include "Compiler/Command/CompileCommand.h"
#include "Compiler/Command/Scan.h"

#include <functional>
#include <span>

namespace shingle::compiler {

/// Words, literals and single punctuation marks, as views of some text.
using Tokens = std::span<const std::string_view>;

/// Visits each statement, without its label and with its continuation lines,
/// and each line for the preprocessor, whose first token is "#".
void forEachStatement(std::string_view Text, Syntax Form,
                      const std::function<void(Tokens)> &Visit);

Scan scanFortran(std::string_view Text, Syntax Form);

/// The file that gfortran takes \p Source for. Under -fpreprocessed, that is
/// the one which its first line names.
std::string originalName(const CompileCommand &Command, const Argument &Source);

} // namespace shingle::compiler

#endif
