/// \file
/// The text of a project's units and of their headers, read without Clang.
#ifndef SHINGLE_COMPILER_INDEX_SURVEY_H
#define SHINGLE_COMPILER_INDEX_SURVEY_H

#include "Compiler/Command/Unit.h"
#include "Compiler/Index/Identifiers.h"

#include <map>

namespace shingle::compiler {

struct SourceFile {
  /// Absolute, and without symbolic links.
  std::string Path;
  std::string Text = {};
  Syntax Form = Syntax::C;
  /// Filled in by names(), which a project without a pragma may never call.
  mutable std::string Folded = {};
  mutable std::optional<Identifiers> Names = {};

  const Identifiers &names() const;
};

struct SurveyedUnit {
  Unit Compile;
  /// The source, which is empty if it does not exist, and the project's headers
  /// that it may read.
  std::vector<const SourceFile *> Files = {};
  bool Marked = false;
  /// As in a Scan, for all its files.
  Words Modules = {}, UsedModules = {};
  /// The other units whose Fortran modules it uses. They form no cycle.
  std::vector<const SurveyedUnit *> Uses = {};
  /// Where the modules that no unit defines are, or may yet be built.
  Words OtherModules = {};
  /// Filled in by digest().
  mutable std::string Digest = {};

  const SourceFile &source() const { return *Files.front(); }
  bool mentions(std::string_view Word) const;
  bool defines(std::string_view Function) const;
  /// Whether it names an MPI call whose request an exchange may wait for.
  bool makesRequests() const;
  /// Whether it names a way to let other ranks reach its memory.
  bool mayShareMemory() const;
  /// Changes with the unit's text, its modules, and the flags that bear on it.
  const std::string &digest() const;
  /// The places where a header that the unit lacks may yet be generated.
  Words missingHeaders() const;
};

class ProjectSurvey {
public:
  explicit ProjectSurvey(std::vector<Unit> Compiles);
  ProjectSurvey(const ProjectSurvey &) = delete;
  ProjectSurvey &operator=(const ProjectSurvey &) = delete;

  const std::vector<SurveyedUnit> &units() const { return Units; }
  /// By path.
  const std::map<std::string, SourceFile> &files() const { return Files; }

private:
  std::vector<SurveyedUnit> Units;
  std::map<std::string, SourceFile> Files;
};

} // namespace shingle::compiler

#endif
