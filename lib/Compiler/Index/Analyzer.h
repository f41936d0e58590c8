/// \file
/// What the index asks of the front ends. Behind this interface, the index
/// itself can be linked into a program that starts quickly.
#ifndef SHINGLE_COMPILER_INDEX_ANALYZER_H
#define SHINGLE_COMPILER_INDEX_ANALYZER_H

#include "Compiler/Command/Unit.h"
#include "Compiler/Outline/Outline.h"

namespace shingle::compiler {

/// What one parse of a unit gave.
struct Analysis {
  std::vector<FunctionOutline> Outlines = {};
  Contribution Needs = {};
  /// Empty unless the unit could not be parsed.
  std::string Errors = {};

  bool operator==(const Analysis &) const = default;
};

/// A call may come while another is under way, and must leave the working
/// directory as it was.
class Analyzer {
public:
  virtual ~Analyzer() = default;

  virtual Analysis outline(const Unit &Compile) = 0;
  virtual Analysis findNeeds(const Unit &Marked, Project &Others) = 0;
  /// Has the compiler write the Fortran modules of \p Compile into \p Folder,
  /// which holds those that they use. Returns whether it did.
  virtual bool writeModules(const Unit &Compile, const std::string &Folder) = 0;
};

} // namespace shingle::compiler

#endif
