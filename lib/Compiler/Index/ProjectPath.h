/// \file
/// What `--project` names, and the translation units that it stands for.
#ifndef SHINGLE_COMPILER_INDEX_PROJECTPATH_H
#define SHINGLE_COMPILER_INDEX_PROJECTPATH_H

#include "Compiler/Command/Unit.h"

namespace shingle::compiler {

struct ProjectPath {
  enum class Kind {
    Folder,   ///< The sources are those in it and below it.
    Database, ///< A compile_commands.json.
    /// Written by shingle_overlap(), with a name that ends in ".sources": a
    /// folder on the first line, and a path from there on each of the others.
    Target
  };

  Kind Form;
  /// Absolute, and without symbolic links.
  std::string Path;

  /// Throws an Error if there is nothing at \p Typed.
  static ProjectPath locate(const std::string &Typed);

  /// Changes when the list of units does. It is much cheaper than that list.
  std::string fingerprint() const;

  /// The Fortran units if \p Model is one, and else the others: no site reaches
  /// from one to the other. Only a database has flags, so the other forms
  /// borrow those of \p Model. A source may not exist yet. Throws an Error if a
  /// database is malformed.
  std::vector<Unit> units(const Unit &Model) const;
};

/// Whether the file is a preprocessor's output, whatever its name. Such a file
/// is no part of a project: its original is, and is rewritten on the way to it.
bool isPreprocessed(const std::string &Path);

} // namespace shingle::compiler

#endif
