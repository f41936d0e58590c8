/// \file
/// Makes a compiler read rewritten text in place of the user's files, which are
/// never touched. GCC has no virtual file system, so each rewritten file is
/// copied, and so is each file on the way to it, with its includes redirected.
#ifndef SHINGLE_COMPILER_DRIVER_SUBSTITUTION_H
#define SHINGLE_COMPILER_DRIVER_SUBSTITUTION_H

#include "Compiler/Command/IncludeGraph.h"
#include "Compiler/Emit/Action.h"
#include "Support/Files.h"

namespace shingle::compiler {

class Substitution {
public:
  explicit Substitution(const CompileCommand &Command);

  /// Substitutes \p Files in the unit whose source is argument \p Index. Throws
  /// an Error if the compiler cannot be led to one of them. A Fortran source
  /// must be its command's only one, with no dependency file; see Steps.h.
  void substitute(size_t Index, const std::vector<RewrittenFile> &Files);

  /// Runs the command with \p Extra flags, and returns its exit status. The
  /// dependency files name the real files afterwards, and \p Dependency too
  /// unless it is empty.
  int compile(const Words &Extra, const std::string &Dependency);

private:
  using Copies = std::map<const IncludeGraph::File *, std::string>;

  std::string redirect(const IncludeGraph::File &File, const Copies &Paths);
  void redirectForced(const IncludeGraph &Graph, const Copies &Paths);
  void substituteFortran(size_t Index, const std::string &Text);
  void remap(const std::vector<RewrittenFile> &Files);
  void mapPrefixes(const std::string &Copy, const std::string &Source);
  std::string mendDependencies(std::string Text,
                               const std::string &Dependency) const;

  const CompileCommand Original;
  CompileCommand Changed;
  Words Flags;
  TemporaryDirectory Folder;
  /// Makes a relative path absolute, in a spelling that can be mapped back.
  std::string Anchor;
  /// The real path of each copy.
  std::map<std::string, std::string> RealPaths;
};

} // namespace shingle::compiler

#endif
