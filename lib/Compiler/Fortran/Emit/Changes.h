/// \file
/// Edits on their way to text. Edits records Changes to the tree; those become
/// Patches of characters, which are then applied.
#ifndef SHINGLE_COMPILER_FORTRAN_EMIT_CHANGES_H
#define SHINGLE_COMPILER_FORTRAN_EMIT_CHANGES_H

#include "Compiler/Fortran/Syntax/Program.h"
#include "Compiler/Rewrite/Editor.h"

namespace shingle::compiler::fortran {

/// The functions of Edits say what the members mean.
struct Changes {
  struct OfStatement {
    Lines Above, Closest, BodyStart, Below, Clauses;
    std::optional<Lines> Replacement;
    std::optional<std::string> Control;
  };
  struct OfScope {
    Lines Ahead, Uses, Declarations, Entry, Contained, After;
  };

  std::map<const Statement *, OfStatement> ByStatement;
  std::map<const Scope *, OfScope> ByScope;
  /// Directives, and the lines that take their place.
  std::vector<std::pair<Span, std::string>> Retired;
};

/// Whole lines in the place of some text, which may be empty.
struct Patch {
  Span Old;
  Lines New = {};
  /// They are indented like the code here.
  Location Like = 0;
  /// They stand for the user's code, and so get its line number.
  bool KeepsNumber = false;
};

/// For the statements \p Within, or for the whole file if there are none. The
/// patches are in order, and do not overlap.
std::vector<Patch> patchesFor(const Program &Source, const Changes &Made,
                              const Statements &Within = {});

/// The text of \p Range with the patches. A line marker follows each, and opens
/// the text if \p Marked.
std::string applyPatches(const Sources &Text, Span Range,
                         const std::vector<Patch> &Patches, bool Marked);

/// Whether another statement follows \p End on its line.
bool codeFollows(const Sources &Text, Location End);

} // namespace shingle::compiler::fortran

#endif
