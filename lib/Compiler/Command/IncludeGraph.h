/// \file
/// The project's own files that a translation unit may read. System headers are
/// left out: nothing in them is rewritten.
#ifndef SHINGLE_COMPILER_COMMAND_INCLUDEGRAPH_H
#define SHINGLE_COMPILER_COMMAND_INCLUDEGRAPH_H

#include "Compiler/Command/CompileCommand.h"
#include "Compiler/Command/Scan.h"

#include <cstdint>
#include <deque>
#include <map>
#include <optional>

namespace shingle::compiler {

/// What a compile's options add to its source.
struct IncludeOptions {
  Words QuotedDirs; ///< -iquote
  Words AngledDirs; ///< -I
  Words Forced;     ///< -include and -imacros
  Words Macros;     ///< -D
  Syntax Form = Syntax::C;

  auto operator<=>(const IncludeOptions &) const = default;

  static IncludeOptions of(const CompileCommand &Command);
  /// The same, for a source that may be Fortran.
  static IncludeOptions of(const CompileCommand &Command,
                           const Argument &Source);
};

/// Texts to read in place of files, by path.
using Overlay = std::map<std::string, std::string>;

class IncludeGraph {
public:
  struct File;

  struct Edge {
    /// Null for a system header, or one that does not exist.
    const File *Target = nullptr;
    /// The header's path, if it was found beside the file that includes it.
    std::string BesidePath;
  };

  struct File {
    /// As the compiler would first name it.
    std::string Path;
    std::string Text;
    bool Overlaid = false;
    Scan Contents = {};
    /// One for each of Contents.Includes.
    std::vector<Edge> Edges = {};
  };

  IncludeGraph(const std::string &Source, IncludeOptions Options,
               const Overlay &Texts = {});
  /// One graph for several units, which reads each of their headers once.
  IncludeGraph(const Words &Sources, IncludeOptions Options,
               const Overlay &Texts = {});
  IncludeGraph(const IncludeGraph &) = delete;
  IncludeGraph &operator=(const IncludeGraph &) = delete;

  /// The source comes first. Empty if it is not a regular file.
  const std::deque<File> &files() const { return Files; }
  /// The file at \p Path under any of its names, or null.
  const File *find(const std::string &Path) const;
  /// The file that `-include Name` reads, or null.
  const File *forced(const std::string &Name) const;

  /// \p Source, and then every file that its unit may read. That leaves out
  /// MPI's own headers, though MPI's wrappers name their folder with -I.
  std::vector<const File *> unitOf(const File &Source) const;

  bool isMarked() const;
  /// Whether the unit may also read project files that are not here.
  bool isIncomplete() const;
  /// Whether the unit includes shingle.h or shingle.fi by itself.
  bool includesRuntime() const;

private:
  using Identity = std::pair<uint64_t, uint64_t>;
  static std::optional<Identity> identify(const std::string &Path);

  const File *add(const std::string &Path);
  const File *search(const std::string &Name, bool Angled);
  Edge resolve(const HeaderName &Header, const std::string &Includer);

  IncludeOptions Options;
  std::map<Identity, std::string> Replacements;
  std::deque<File> Files;
  std::map<Identity, const File *> ByIdentity;
  std::map<std::pair<std::string, bool>, const File *> Searches;
  std::map<std::string, const File *> Forced;
};

/// "a/b/" for "a/b/c.h", and nothing for "c.h".
std::string directoryPrefix(const std::string &Path);

} // namespace shingle::compiler

#endif
