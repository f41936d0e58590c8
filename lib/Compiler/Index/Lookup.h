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

  const Survey &survey() const { return Texts; }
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
  Survey Texts;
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
  explicit Lookup(Analyses &Parses) : Parses(Parses) {}

  std::vector<const FunctionOutline *> find(const CallTarget &Called) override;

  const std::set<const SurveyedUnit *> &consulted() const { return Consulted; }

private:
  void consult(const std::function<bool(const SurveyedUnit &)> &Chosen);
  void consultForPointer(std::string_view Word);
  std::vector<const FunctionOutline *> matches(const CallTarget &Called) const;

  Analyses &Parses;
  std::set<const SurveyedUnit *> Consulted;
};

} // namespace shingle::compiler

#endif
