/// \file
/// Changes to the statements of a Fortran source, in either form. Every line of
/// the user's keeps its file and number.
///
/// Each of the Lines is one whole statement, comment or `!$omp` directive in
/// free form, of any length, or else an excerpt. What is edited must be in the
/// main file.
#ifndef SHINGLE_COMPILER_FORTRAN_EMIT_EDITS_H
#define SHINGLE_COMPILER_FORTRAN_EMIT_EDITS_H

#include "Compiler/Fortran/Emit/Changes.h"

namespace shingle::compiler::fortran {

class Edits : public Editor {
public:
  explicit Edits(const Program &Source);

  // Statements. Lines at one place come out in the order of these calls. The
  // statement may be that of a one-line `if`, or end a labelled `do`. It must
  // not be an `else if`, nor be in a `where` or a `forall`.

  /// A jump to its label runs them too, unless it is a `continue` that ends a
  /// loop.
  void above(const Statement &At, const Lines &New);
  /// The same, after all that `above` is given.
  void justAbove(const Statement &At, const Lines &New);
  void below(const Statement &At, const Lines &New);
  /// All of it, and with it the edits within. \p New may be empty.
  void replace(const Statement &Old, const Lines &New);
  bool replaces(const Statement &Old) const;

  /// What follows `do` and its label, such as "i = 1, n". A `forall` must have
  /// just one assignment.
  void replaceControl(const Statement &Loop, std::string New);
  void atStartOfBody(const Statement &Construct, const Lines &New);
  /// To an OpenMP directive, such as "private(x)". Repeats are dropped.
  void addClause(const Statement &Directive, const std::string &Clause);
  /// Lets \p Inner use a new variable, though a directive around it may have a
  /// `default` clause.
  void share(const Statement &Inner, const std::string &Variable);
  /// Gives each thread that comes to \p Inner a new variable of its own.
  void privatize(const Statement &Inner, const std::string &Variable);
  /// Gives an OpenMP construct other words, such as "master", at both ends.
  void rename(const Statement &Construct, const std::string &Words);
  /// Replaces a directive of ours by a comment that says the same.
  void retire(Span Directive);

  // Scopes. For a construct's, these edit the procedure that it is in. No
  // `block` may go around the user's code, since gfortran would make the
  // variables that are first named there local to it.

  /// Repeats are dropped by these two.
  void use(const Scope &In, const std::string &Statement);
  void declare(const Scope &In, const Lines &New);
  /// Ahead of its first statement, and of any label on that.
  void atEntry(const Scope &In, const Lines &New);
  /// A procedure after its `contains`, which is added if there is none.
  void contain(const Scope &In, const Lines &New);
  /// Whole units or procedures beside \p Unit.
  void ahead(const Scope &Unit, const Lines &New);
  void after(const Scope &Unit, const Lines &New);

  /// A copy of some statements in a row, with their edits, as one of the Lines.
  std::string excerpt(const Statements &Copied) const;
  /// One of the Lines, which gives the next the number that \p At has.
  std::string lineMarker(Location At) const;
  Edits withoutEdits() const;

  /// The statement whose text begins at \p Begin.
  const Statement &statementAt(Location Begin) const;
  void above(Location Begin, const Lines &New) override;
  /// Several statements may end at \p End. This takes the outermost that does
  /// not begin ahead of \p Like.
  void below(Location End, Location Like, const Lines &New) override;
  std::pair<std::string, unsigned> where(Location At) const override;
  using Editor::fileLiteral;
  std::string fileLiteral(const std::string &Given) const override;
  std::string freshName(std::string Wanted) const override;

  /// An intrinsic function that new lines call, and that the program's own
  /// symbol hides there. Null if there is none.
  const Symbol *hidesIntrinsic() const;

  const Program &program() const { return *Source; }
  bool empty() const;
  /// The main file's new text. If \p NameOriginal, a line marker opens it.
  std::string apply(bool NameOriginal) const;

private:
  const Program *Source;
  Changes Made;
  std::set<std::pair<const Scope *, Lines>> Declared;
};

} // namespace shingle::compiler::fortran

#endif
