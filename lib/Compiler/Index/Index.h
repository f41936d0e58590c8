/// \file
/// What a compile learns of its project. This is the folder's entry point.
///
///   ProjectPath -> units -> Survey -> Analyses -> plan -> Summary -> Stamps
///
/// A compile whose project is unchanged loads the summary and goes no further.
/// Otherwise it makes the summary again, under a lock, from the parses that
/// still hold. No result of the user's program depends on any of this.
#ifndef SHINGLE_COMPILER_INDEX_INDEX_H
#define SHINGLE_COMPILER_INDEX_INDEX_H

#include "Compiler/Command/Installation.h"
#include "Compiler/Index/Lookup.h"
#include "Compiler/Index/ProjectPath.h"
#include "Compiler/Index/Stamps.h"

namespace shingle::compiler {

/// Paths in arguments hold in their unit's directory.
class Index {
public:
  /// Brings the index up to date. \p Present are the units of this command, and
  /// count as part of the project. Throws an Error for a malformed database,
  /// and passes on what \p Clang throws.
  Index(ProjectPath Where, std::vector<Unit> Present, Analyzer &Clang,
        const Installation &Tree);
  Index(const Index &) = delete;
  Index &operator=(const Index &) = delete;
  ~Index();

  /// Whether a site needs \p Compile rewritten, even if it has no pragma.
  bool contributes(const Unit &Compile) const;
  Contribution wanted() const;

  /// The project for one rewrite of \p Compile. It lasts as long as this does,
  /// and reads nothing until it is asked.
  Project &othersFor(const Unit &Compile);

  /// Folders with the project's Fortran modules that \p Compile uses, for a
  /// rewrite outside a build.
  Words modulesFor(const Unit &Compile);

  /// Notes that \p Compile is being made into \p Object, which may be empty.
  /// Returns the files that it depends on beside its own, among which are those
  /// that othersFor() has consulted.
  Words record(const Unit &Compile, const std::string &Object) const;

  /// Brings up to date what earlier compiles have indexed, so that a build
  /// which starts afterwards finds every outdated object at once.
  static void refresh(const ProjectPath &Where, Analyzer &Clang,
                      const Installation &Tree);

  /// The sources of those \p Objects that were compiled before a site came to
  /// need them.
  static Words findOutdated(const ProjectPath &Where, const Words &Objects);

private:
  class View;
  struct Stored {
    std::string Name;
    Summary Contents;
  };

  std::string key() const;
  std::optional<Stored> load() const;
  bool isCurrent(const Summary &Known) const;
  void update();
  void rebuild(const std::optional<Stored> &Old);
  Analyses &parses();
  const Summary::Role *roleOf(const Unit &Compile) const;
  bool bearsOnSites(const Unit &Outsider) const;

  const ProjectPath Where;
  const std::vector<Unit> Present;
  Analyzer &Clang;
  const Cache Kept;
  const Stamps Objects;
  const std::string Version;
  /// Those of Present that the project does not list, and that join it.
  std::vector<Unit> Outsiders;
  Summary Current;
  std::unique_ptr<Analyses> Parses;
  std::map<std::string, std::unique_ptr<View>> Views;
};

} // namespace shingle::compiler

#endif
