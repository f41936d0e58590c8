/// \file
/// Makes the compile that loaded the plugin a unit of the user's project.
#ifndef SHINGLE_PLUGIN_MEMBERSHIP_H
#define SHINGLE_PLUGIN_MEMBERSHIP_H

#include "Compiler/Driver/Driver.h"
#include "Compiler/Driver/FrontEndAnalyzer.h"
#include "Compiler/Index/Index.h"

namespace shingle::compiler {

/// Does nothing without a project, or for input that is already preprocessed.
class Membership {
public:
  /// Throws an Error if the project is missing or malformed.
  Membership(const clang::CompilerInvocation &Compile, const Settings &Chosen,
             const Installation &Tree);

  bool contributes() const { return Others && Others->contributes(Own); }
  /// Gives the project to the unit's rewrite.
  void inform(Request &What);
  /// Has what the unit owes to the project added to its dependency file.
  void recordDependencies() const;

private:
  const clang::CompilerInvocation &Compile;
  Unit Own;
  FrontEndAnalyzer Clang;
  std::optional<Index> Others;
};

} // namespace shingle::compiler

#endif
