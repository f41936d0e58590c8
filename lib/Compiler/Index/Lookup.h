/// \file
/// Finds the functions that a site calls in other files, and parses as few of
/// those files as it can.
#ifndef SHINGLE_COMPILER_INDEX_LOOKUP_H
#define SHINGLE_COMPILER_INDEX_LOOKUP_H

#include "Compiler/Index/Analyzer.h"
#include "Compiler/Index/Cache.h"
#include "Compiler/Index/CallGraph.h"

namespace shingle::compiler {

/// The parses of a project's units. Each is made once, and kept on disk under
/// a digest of all that it read.
class Analyses {
public:
  /// \p Version names the build of Shingle, whose parses are its own.
  Analyses(std::vector<Unit> Units, const Cache &Kept, Analyzer &Clang,
           std::string Version);

  const ProjectSurvey &survey() const { return Texts; }
  const CallGraph &calls();

  const Analysis &outlinesOf(const SurveyedUnit &Compile);

  struct Needs {
    Analysis Found;
    /// The units whose outlines went into it.
    std::set<const SurveyedUnit *> Consulted;
  };
  Needs needsOf(const SurveyedUnit &Marked);

  /// \p Compile, with the project's modules made for it.
  Unit withModules(const SurveyedUnit &Compile);

  /// Evicts the parses that were used longest ago.
  void prune() const;

private:
  ProjectSurvey Texts;
  std::optional<CallGraph> Calls;
  const Cache &Kept;
  Analyzer &Clang;
  std::string Version;
  std::map<const SurveyedUnit *, Analysis> Outlines;
};

/// The project as one marked unit sees it. The answers depend only on the
/// project's text and on the questions asked so far, so a unit's real compile
/// gets those that its needs were found with.
class Lookup : public Project {
public:
  /// \p Own is the source of the unit that asks, which knows its own functions.
  Lookup(Analyses &Parses, std::string Own)
      : Parses(Parses), Own(std::move(Own)) {}

  std::vector<const FunctionOutline *> find(const CallTarget &Called) override;

  const std::set<const SurveyedUnit *> &consulted() const { return Consulted; }

private:
  void consult(const std::function<bool(const SurveyedUnit &)> &Chosen);
  void consultForPointer(std::string_view Word);
  std::vector<const FunctionOutline *> matches(const CallTarget &Called) const;

  Analyses &Parses;
  const std::string Own;
  std::set<const SurveyedUnit *> Consulted;
  /// The functions whose addresses those units seem to take.
  std::set<std::string_view> Targets;
};

} // namespace shingle::compiler

#endif
