/// \file
/// A project's call graph as its text suggests it: a function may call each
/// function or macro whose name it mentions.
#ifndef SHINGLE_COMPILER_INDEX_CALLGRAPH_H
#define SHINGLE_COMPILER_INDEX_CALLGRAPH_H

#include "Compiler/Index/Survey.h"

#include <functional>
#include <set>

namespace shingle::compiler {

class CallGraph {
public:
  explicit CallGraph(const ProjectSurvey &Project);

  /// Whether a site of \p Marked may need something of another unit. If not,
  /// the index need not parse it.
  bool sitesMayLeave(const SurveyedUnit &Marked) const;

  /// For each source, the files where a new pragma is likely to need it: those
  /// that lead both to a point-to-point call and to one of its functions. A
  /// file is listed for only the \p Limit sources that are nearest to it.
  std::map<const SourceFile *, std::set<const SourceFile *>>
  likelyCallers(size_t Limit) const;

  /// The functions whose address \p File may take.
  std::vector<std::string_view> addressesTakenIn(const SourceFile &File) const;

private:
  struct Definition {
    const SourceFile *File;
    const Identifiers::Set *Mentions;
    bool IsMacro;
  };

  const std::vector<Definition> &definitions(std::string_view Name) const;
  /// Visits \p Roots and all that they lead to, nearest first, until \p Stops
  /// holds for one. Returns whether it did.
  bool search(const std::set<std::string_view> &Roots,
              const std::function<bool(std::string_view)> &Stops) const;
  Identifiers::Set communicatingNames() const;

  const ProjectSurvey &Project;
  std::unordered_map<std::string_view, std::vector<Definition>> Definitions;
  /// The files with a function that a call may run without naming it.
  std::set<const SourceFile *> CalledUnnamed;
};

} // namespace shingle::compiler

#endif
