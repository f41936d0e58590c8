/// \file
/// Changes to source files that leave every line of the user's at its number.
#ifndef SHINGLE_COMPILER_EMIT_EDITS_H
#define SHINGLE_COMPILER_EMIT_EDITS_H

#include "Compiler/Emit/Action.h"
#include "Compiler/Rewrite/Editor.h"
#include "Compiler/Sites/Site.h"

namespace clang {
class ASTContext;
} // namespace clang

namespace shingle::compiler {

class Edits : public Editor {
public:
  Edits(const clang::ASTContext &Context, const RewriteOptions &Options)
      : Context(&Context), KeepLines(Options.KeepLines),
        Indent(Options.Indent) {}

  void replace(Span Old, std::string New);
  /// Surrounds an expression, within its line.
  void wrap(Span Inner, std::string Before, std::string After);
  void above(Location Begin, const Lines &New) override;
  void below(Location End, Location Like, const Lines &New) override;

  /// The same, for the lines that put a block around \p Body. That is then
  /// indented, if the options ask for it.
  void open(Span Body, const Lines &New);
  void close(Span Body, const Lines &New);

  /// Statements that run before `main`, kept in the file of \p Near.
  void atStartUp(Location Near, const Lines &New);

  /// Lines outside any function, but ahead of all edits: in the main file, or
  /// in the file of \p Near.
  void atFileScope(const Lines &New, Location Near = 0);
  /// Lines at the end of the main file.
  void atEnd(const Lines &New);
  /// Whether the text at \p At has been replaced.
  bool replaces(Location At) const;

  void merge(const Edits &Other);
  bool operator==(const Edits &Other) const { return List == Other.List; }

  std::string text(Span Range) const;
  /// A copy of \p Range with the edits, which must all be in it. It begins with
  /// a
  /// `#line`.
  std::string excerpt(Span Range) const;
  Edits withoutEdits() const;
  std::pair<std::string, unsigned> where(Location At) const override;
  using Editor::fileLiteral;
  /// As `__FILE__` would give it.
  std::string fileLiteral(const std::string &Given) const override;
  std::string freshName(std::string Wanted) const override;

  /// Whether a `for` header cannot declare its variable.
  bool isC89() const;
  bool isCxx() const;

  std::vector<RewrittenFile> apply(const std::string &Prelude,
                                   bool NameOriginal) const;

private:
  struct Edit {
    /// The order of edits at one place.
    enum class Rank {
      Closes,
      Below,
      Above,
      Opens,
      Replaces,
      StartUp,
      FileScope
    };

    Location At;
    Rank Order;
    std::string Text;
    unsigned Length = 0;
    std::string Key = {};
    /// It adds lines, after which the numbering must be put right.
    bool Shifts = Order == Rank::Above || Order == Rank::Below;

    /// 1 if the lines after it are one level deeper, and -1 if it ends such a
    /// level.
    int Nests = 0;

    bool operator==(const Edit &) const = default;
  };

  void add(Edit New);
  bool canIndent(Span Body) const;
  std::string indented(Location Like, const Lines &New) const;
  /// Adds \p New within a line, if that is wanted and it holds no directive.
  bool addWithinLine(Location At, Edit::Rank Order, const Lines &New);
  Edit prelude(Location First, const std::string &Text) const;
  /// The text of \p Range, a part of one file, with the edits \p Sorted.
  std::string applyTo(Span Range, const std::vector<Edit> &Sorted) const;
  Location endOfMainFile() const;

  const clang::ASTContext *Context;
  bool KeepLines, Indent;
  std::vector<Edit> List;
};

/// \p Text as a C string literal.
std::string quoted(const std::string &Text);

/// Replaces a pragma by a comment that says the same.
void retire(Edits &Out, Span Pragma);

} // namespace shingle::compiler

#endif
