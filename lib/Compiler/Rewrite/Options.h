/// \file
/// What a rewrite takes and gives, in any language.
#ifndef SHINGLE_COMPILER_REWRITE_OPTIONS_H
#define SHINGLE_COMPILER_REWRITE_OPTIONS_H

#include "Compiler/IR/Location.h"
#include "Compiler/Outline/Outline.h"
#include "Compiler/Sites/DumpStage.h"

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace shingle::compiler {

enum class EmitKind {
  Runtime, ///< Calls into libshingle.
  Plain    ///< Explicit MPI calls, and no library.
};

struct RewriteOptions {
  EmitKind Emit = EmitKind::Runtime;
  /// Makes each refusal an error.
  bool Strict = false;
  /// Remarks on each rewritten site.
  bool Remarks = false;
  /// Lists the unmarked candidates, as remarks and in the result, and rewrites
  /// nothing.
  bool Suggest = false;
  /// The program's other files, or null if the user has not named them.
  Project *Others = nullptr;
  /// What the project's sites need. The unit does its own part of that.
  Contribution Wanted;
  /// Only outlines the unit's functions, in the result. It forms no site.
  bool Outline = false;
  /// Also gives that stage's output for each site, in the result.
  std::optional<DumpStage> Dump;
  /// Opens each rewritten file with a `#line` that names the original.
  bool NameOriginal = true;
  /// Adds code within the user's lines wherever it can, for tools that ignore
  /// `#line`. The text is then for one compile by Clang only.
  bool KeepLines = false;
  /// Indents the user's loops under the code that is put around them. That is
  /// for people to read: a compiler's diagnostics would name the wrong columns.
  bool Indent = false;
  /// Declares the runtime; goes in at file scope, ahead of a file's first edit.
  std::string Prelude = "#include <shingle/shingle.h>\n";
  /// Gives the text of the tuning file to bake into a site, or none if empty.
  std::function<std::string(const std::string &Name, const std::string &Match)>
      BakedTuning;
};

struct RewrittenFile {
  /// As the preprocessor named it.
  std::string Path;
  std::string Text;
  bool IsMain = false;
};

/// An unmarked MPI call with a loop beside it.
struct Suggestion {
  std::string CallFile;
  unsigned CallLine = 0;
  /// The line above which the pragma goes; in another file if the call is in a
  /// wrapper there.
  std::string PragmaFile;
  unsigned PragmaLine = 0;
  /// Whether the computation comes before the call, or after it.
  bool Before = false;
  std::string Operation;
  /// The pragma to write, or empty if there is a reason against.
  std::string Pragma;
  std::string Reason;
};

struct Diagnostic {
  enum class Kind { Note, Remark, Warning, Error };

  Kind Level;
  /// The unit's SourceMap resolves it.
  Location At = 0;
  std::string Message;
};

struct RewriteResult {
  /// What the caller must show, in order. It is empty for C and C++, where
  /// Clang shows them.
  std::vector<Diagnostic> Diagnostics;
  /// The files that changed; none after an error.
  std::vector<RewrittenFile> Files;
  std::vector<Suggestion> Suggestions;
  std::string Dump;
  std::vector<FunctionOutline> Outlines;
  /// What this unit's sites need of the whole project.
  Contribution Needs;
  /// Some loop was edited to run in the waits of an exchange.
  bool HasKernels = false;
};

} // namespace shingle::compiler

#endif
