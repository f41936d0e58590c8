/// \file
/// Parses a project's other units for its index.
#ifndef SHINGLE_COMPILER_DRIVER_CLANGANALYZER_H
#define SHINGLE_COMPILER_DRIVER_CLANGANALYZER_H

#include "Compiler/Index/Analyzer.h"

namespace shingle::compiler {

/// Prints nothing and throws nothing: each unit's own compile reports on it.
class ClangAnalyzer : public Analyzer {
public:
  Analysis outline(const Unit &Compile) override;
  Analysis findNeeds(const Unit &Marked, Project &Others) override;
  bool writeModules(const Unit &Compile, const std::string &Folder) override;
};

} // namespace shingle::compiler

#endif
