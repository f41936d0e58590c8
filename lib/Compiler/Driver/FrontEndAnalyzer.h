/// \file
/// Parses a project's other units for its index.
#ifndef SHINGLE_COMPILER_DRIVER_FRONTENDANALYZER_H
#define SHINGLE_COMPILER_DRIVER_FRONTENDANALYZER_H

#include "Compiler/Index/Analyzer.h"

namespace shingle::compiler {

/// Prints nothing and throws nothing: each unit's own compile reports on it.
class FrontEndAnalyzer : public Analyzer {
public:
  Analysis outline(const Unit &Compile) override;
  Analysis findNeeds(const Unit &Marked, Project &Others) override;
  bool writeModules(const Unit &Compile, const std::string &Folder) override;
};

} // namespace shingle::compiler

#endif
