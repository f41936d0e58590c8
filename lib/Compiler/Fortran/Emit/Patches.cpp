/// \file
/// Makes room for changes where Fortran's syntax has none. A label moves up to
/// the lines above its statement, a one-line `if` gets an `end if`, and a
/// `do 10` whose last statement is in the way gets an `end do`.
#include "Changes.h"
#include "Loops.h"
#include "SourceLines.h"
#include "Tree.h"

#include "Support/Units.h"

#include <algorithm>

namespace shingle::compiler::fortran {
namespace {

/// The loop that ends on the label of \p Last, if that is its last statement.
const Statement *loopEndedBy(const Statement &Last) {
  const auto *Loop = as<Do>(Last.Parent);
  return Loop && Last.Head.Label && Loop->EndLabel == Last.Head.Label
             ? Last.Parent
             : nullptr;
}

/// Whether a jump in \p Procedure may go to \p Label.
bool isJumpedTo(int Label, const Scope &Procedure) {
  bool Found = false;
  for (const Statement *Outer : Procedure.Body)
    walk(*Outer, [&](const Statement &Each) {
      const auto *Goes = as<Jump>(&Each);
      const auto *Transfer = as<InputOutput>(&Each);
      Found |= as<Opaque>(&Each) ||
               (Goes && std::ranges::count(Goes->Labels, Label)) ||
               (Transfer && std::ranges::count(Transfer->Labels, Label));
    });
  return Found;
}

class Patcher {
public:
  Patcher(const Program &Source, const Changes &Made)
      : Text(Source.Text), Made(Made) {
    for (const Statement &Each : Source.AllStatements)
      for (const StatementText &Own : {Each.Head, Each.Tail})
        for (Location Line = Own.Begin; Line < Own.End;
             Line = nextLine(Text, Line))
          if (as<OpenMp>(&Each) || Line == Own.Begin)
            CodeLines.insert(Text.lineOf(Line).Begin);
    for (const auto &[Changed, How] : Made.ByStatement)
      makeRoom(*Changed, How);
  }

  void visit(const Scope &Unit) {
    const auto Found = Made.ByScope.find(&Unit);
    const Changes::OfScope &How =
        Found == Made.ByScope.end() ? Unchanged : Found->second;
    if (Found != Made.ByScope.end())
      open(Unit, How);
    for (const Statement *Each : Unit.Body)
      visit(*Each);
    for (const Scope *Each : Unit.Contained)
      visit(*Each);
    if (!How.Contained.empty()) {
      Lines New = Unit.Contains.Begin ? Lines{} : Lines{"contains"};
      append(New, How.Contained, 1);
      insert(before(startOf(Unit.End)), New, Unit.End.Begin);
    }
    if (!How.After.empty())
      insert(after(Unit.End.End), How.After, Unit.End.Begin);
  }

  void visit(const Statement &S) {
    if (!S.Head.Begin || !Text.isInMainFile(S.Head.Begin))
      return;
    const Changes::OfStatement &How = changesOf(S);
    const std::optional<Patch> Head = newHead(S, How);
    placeHead(S, How, Head);
    if (!How.Replacement) {
      if (!How.BodyStart.empty())
        insert(after(S.Head.End), How.BodyStart, S.Head.Begin, 1);
      for (const Statement *Each : childrenOf(S))
        visit(*Each);
      if (Unlabelled.contains(&S) || isOpened(S))
        insert(after(spanOf(S).End), {as<Do>(&S) ? "end do" : "end if"},
               S.Head.Begin);
    }
    if (!How.Below.empty())
      insert(pastEndDirective(after(spanOf(S).End)), How.Below, likeOf(S));
  }

  std::vector<Patch> Patches;

private:
  const Changes::OfStatement &changesOf(const Statement &S) const {
    static const Changes::OfStatement None;
    const auto Found = Made.ByStatement.find(&S);
    return Found == Made.ByStatement.end() ? None : Found->second;
  }

  /// Whether \p S is a one-line `if` that must become a construct.
  bool isOpened(const Statement &S) const {
    const auto *Branch = as<If>(&S);
    return Branch && Branch->IsOneLine &&
           Made.ByStatement.contains(Branch->Then.front());
  }

  void makeRoom(const Statement &S, const Changes::OfStatement &How) {
    const bool AtEnd = !How.Below.empty() || How.Replacement;
    const Statement &Last = S.Parent && isOpened(*S.Parent) ? *S.Parent : S;
    const Statement *Loop =
        AtEnd || !as<Nothing>(&Last) ? loopEndedBy(Last) : nullptr;
    if (AtEnd && as<Do>(&S) && as<Do>(&S)->SharesEnd)
      Loop = &S;
    if (!Loop)
      return;
    const int Label = as<Do>(Loop)->EndLabel;
    while (Loop->Parent && (!as<Do>(Loop) || as<Do>(Loop)->SharesEnd))
      Loop = Loop->Parent;
    walk(*Loop, [&](const Statement &Each) {
      if (as<Do>(&Each) && as<Do>(&Each)->EndLabel == Label)
        Unlabelled.insert(&Each);
    });
  }

  /// What takes the place of the statement, or of its first line.
  std::optional<Patch> newHead(const Statement &S,
                               const Changes::OfStatement &How) const {
    if (How.Replacement)
      return Patch{spanOf(S), *How.Replacement};
    if (isOpened(S))
      return Patch{{S.Head.Begin, as<If>(&S)->Then.front()->Head.Begin},
                   {"if (" + as<If>(&S)->Test->Text + ") then"}};
    if (!How.Clauses.empty()) {
      const DirectiveText Read = readDirective(Text, S.Head.Begin, "$omp");
      std::string Words = "!$omp " + std::string(trim(Read.Words));
      for (const std::string &Each : How.Clauses)
        Words += " " + Each;
      return Patch{Read.Whole, {Words}};
    }
    if (!How.Control && !Unlabelled.contains(&S))
      return std::nullopt;
    const bool Labelled = !Unlabelled.contains(&S) && namesLabel(S);
    return Patch{
        S.Head,
        {(S.ConstructName.empty() ? "do " : S.ConstructName + ": do ") +
         (Labelled ? std::to_string(S.Tail.Label) + " " : "") +
         How.Control.value_or(controlOf(S))}};
  }

  /// Whether \p Loop is a `do 10`. Its EndLabel does not tell, if that is the
  /// label of an `end do`.
  bool namesLabel(const Statement &Loop) const {
    std::string_view Words = Text.text(Loop.Head);
    if (!Loop.ConstructName.empty())
      Words.remove_prefix(Words.find(':') + 1);
    Words = trim(Words.substr(Words.find_first_of("oO") + 1));
    return as<Do>(&Loop)->EndLabel || Words.find_first_of("0123456789") == 0;
  }

  void placeHead(const Statement &S, const Changes::OfStatement &How,
                 std::optional<Patch> Head) {
    Lines Above = How.Above;
    append(Above, How.Closest);
    // The compiler would warn of a label that no longer has a use.
    const bool Drops = Unlabelled.contains(loopEndedBy(S)) &&
                       !isJumpedTo(S.Head.Label, *unitOf(S.In));
    // That of a `format` must stay, and that of a loop's `continue` may.
    const bool Stays =
        as<Nothing>(&S) &&
        (loopEndedBy(S) || Text.text(S.Head).find_first_of("fF") == 0);
    const bool Moves =
        S.Head.Label && !Drops && (Head || (!Above.empty() && !Stays));
    if (const std::string Label = std::to_string(S.Head.Label) + " "; Moves) {
      if (Above.empty() && !How.Replacement)
        Head->New.front().insert(0, Label);
      else
        Above.insert(Above.begin(), Label + "continue");
    }
    if (!Above.empty())
      insert(aboveHints(before(startOf(S.Head))), Above, likeOf(S));
    if (Moves || Drops)
      Patches.push_back({{S.Head.LabelAt, S.Head.Begin}});
    if (Head)
      Patches.push_back(
          {Head->Old, Head->New, likeOf(S), /*KeepsNumber=*/true});
  }

  void open(const Scope &Unit, const Changes::OfScope &How) {
    const Location Like =
        Unit.Body.empty() ? Unit.End.Begin : likeOf(*Unit.Body.front());
    const Location Start =
        Unit.Head.Begin ? before(startOf(Unit.Head)) : startOfUnnamed(Unit);
    const Location Specified =
        Unit.EndOfSpecification
            ? after(inMainFile(Unit.EndOfSpecification, true))
            : Start;
    insert(Start, How.Ahead, Unit.Head.Begin);
    insert(Unit.Head.Begin ? after(Unit.Head.End) : Start, How.Uses, Like);
    insert(Specified, How.Declarations, Like);
    if (!How.Entry.empty())
      insert(aboveHints(
                 before(inMainFile(startOf(Unit.Body.front()->Head), false))),
             How.Entry, Like);
  }

  /// Of a main program that has no `program` statement.
  Location startOfUnnamed(const Scope &Unit) const {
    Location Start = Text.files().front().Start;
    for (const Scope *Other : Unit.Parent->Contained)
      if (const Location End = inMainFile(Other->End.End, true);
          End < Unit.End.Begin)
        Start = std::max(Start, after(End));
    return Start;
  }

  /// \p At, or else the start or the end of the line that includes it.
  Location inMainFile(Location At, bool End) const {
    if (Text.isInMainFile(At))
      return At;
    const Span Line = Text.lineOf(Text.fileOf(At).IncludedAt);
    return inMainFile(End ? Line.End : Line.Begin, End);
  }

  /// Directives are often not indented, so the code under them decides.
  Location likeOf(const Statement &S) const {
    const auto *Threads = as<OpenMp>(&S);
    return Threads && !Threads->Body.empty() ? likeOf(*Threads->Body.front())
                                             : S.Head.Begin;
  }

  void insert(Location At, const Lines &New, Location Like,
              unsigned Levels = 0) {
    if (New.empty())
      return;
    Patches.push_back({{At, At}, {}, Like});
    append(Patches.back().New, New, Levels);
  }

  // These two move to the edge of a line, unless other code is in the way.

  Location before(Location Begin) const {
    const Location Line = Text.lineOf(Begin).Begin;
    const std::string_view Ahead = Text.text({Line, Begin});
    // After a sentinel there may be code, as in `!$ if (done) exit`.
    const size_t Code = isCommentLine(Text, Line)
                            ? Ahead.find_first_of(");")
                            : Ahead.find_first_not_of(" \t0");
    return Code == std::string_view::npos ? Line : Begin;
  }

  Location after(Location End) const {
    return codeFollows(Text, End) ? End : nextLine(Text, End);
  }

  /// The words of a directive that Flang took for a comment, if that is here.
  std::optional<std::string> hintAt(Location Line) const {
    for (const char *Sentinel : {"gcc$", "dir$", "dec$", "$omp", "$acc"})
      if (const auto After = afterSentinel(Text, Line, Sentinel);
          After && !CodeLines.contains(Line))
        return lowercase(trim(Text.text({*After, Text.lineOf(Line).End})));
    return std::nullopt;
  }

  /// A hint such as `!GCC$ unroll` must stay next to its loop.
  Location aboveHints(Location Begin) const {
    for (Location Line = Begin; Line == Text.lineOf(Line).Begin &&
                                Line > Text.files().front().Start;) {
      Line = Text.lineOf(Line - 1).Begin;
      const auto Words = hintAt(Line);
      if (!isCommentLine(Text, Line) || CodeLines.contains(Line) ||
          (Words &&
           std::ranges::any_of(
               std::array{"end", "attributes", "threadprivate", "declare"},
               [&](const char *Word) { return Words->starts_with(Word); })))
        break;
      Begin = Words ? Line : Begin;
    }
    return Begin;
  }

  Location pastEndDirective(Location End) const {
    const auto Words =
        End == Text.lineOf(End).Begin ? hintAt(End) : std::nullopt;
    return Words && Words->starts_with("end") &&
                   Words->find("do") != std::string::npos
               ? nextLine(Text, End)
               : End;
  }

  static inline const Changes::OfScope Unchanged;
  const Sources &Text;
  const Changes &Made;
  /// Lines that hold statements, though they may look like comments.
  std::set<Location> CodeLines;
  /// The loops that get an `end do` in the place of their label.
  std::set<const Statement *> Unlabelled;
};

} // namespace

std::vector<Patch> patchesFor(const Program &Source, const Changes &Made,
                              const Statements &Within) {
  Patcher Found(Source, Made);
  if (Within.empty())
    Found.visit(*Source.File);
  for (const Statement *Each : Within)
    Found.visit(*Each);
  for (const auto &[Directive, Comment] : Made.Retired)
    if (Within.empty() || (Directive.Begin > Within.front()->Head.Begin &&
                           Directive.End < spanOf(*Within.back()).End))
      Found.Patches.push_back({Directive, {Comment}, Directive.Begin});
  // Those at one place stay in the order of the walk.
  std::multimap<std::pair<Location, Location>, Patch> Ordered;
  for (Patch &Each : Found.Patches)
    Ordered.emplace(std::pair(Each.Old.Begin, Each.Old.End), std::move(Each));
  std::vector<Patch> Result;
  for (auto &[Place, Each] : Ordered)
    Result.push_back(std::move(Each));
  return Result;
}

} // namespace shingle::compiler::fortran
