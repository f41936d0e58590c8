/// \file
/// Records each edit with its statement or its scope.
#include "Edits.h"
#include "Folding.h"
#include "SourceLines.h"
#include "Tree.h"

#include "Support/Units.h"

#include <algorithm>
#include <cassert>
#include <cctype>

namespace shingle::compiler::fortran {
namespace {

void addOnce(Lines &To, const std::string &New) {
  if (std::ranges::count(To, New) == 0)
    To.push_back(New);
}

/// Whether \p Line has `Name(` as a word of its own.
bool applies(std::string_view Line, const std::string &Name) {
  for (size_t At = 0;
       (At = Line.find(Name + "(", At)) != std::string_view::npos; ++At)
    if (const unsigned char Before = At ? Line[At - 1] : ' ';
        !std::isalnum(Before) && Before != '_' && Before != '%')
      return true;
  return false;
}

const Symbol *hiddenIn(const Scope &In, const Lines &New) {
  for (const char *Name :
       {"achar", "iand", "ieor", "int", "ior", "is_contiguous", "ishft",
        "lbound", "merge", "mod", "present", "product", "storage_size",
        "transfer", "ubound"}) {
    const Symbol *Own = hiderOf(&In, Name);
    if (Own && std::ranges::any_of(New, [&](const std::string &Line) {
          // An excerpt is the user's own code.
          return !trim(Line).starts_with('#') &&
                 applies(Line.substr(0, commentStart(Line)), Name);
        }))
      return Own;
  }
  return nullptr;
}

} // namespace

Edits::Edits(const Program &Source) : Source(&Source) {}

void Edits::above(const Statement &At, const Lines &New) {
  if (!New.empty())
    append(Made.ByStatement[&At].Above, New);
}

void Edits::justAbove(const Statement &At, const Lines &New) {
  append(Made.ByStatement[&At].Closest, New);
}

void Edits::below(const Statement &At, const Lines &New) {
  append(Made.ByStatement[&At].Below, New);
}

void Edits::replace(const Statement &Old, const Lines &New) {
  Made.ByStatement[&Old].Replacement = New;
}

bool Edits::replaces(const Statement &Old) const {
  const auto Found = Made.ByStatement.find(&Old);
  return Found != Made.ByStatement.end() && Found->second.Replacement;
}

void Edits::replaceControl(const Statement &Loop, std::string New) {
  if (as<Do>(&Loop)->Is != Do::Kind::Forall) {
    Made.ByStatement[&Loop].Control = std::move(New);
    return;
  }
  const auto &[Target, Value] = *as<Assignment>(as<Do>(&Loop)->Body.front());
  replace(Loop, {"forall " + New + " " + Target->Text + " = " + Value->Text});
}

void Edits::atStartOfBody(const Statement &Construct, const Lines &New) {
  append(Made.ByStatement[&Construct].BodyStart, New);
}

void Edits::addClause(const Statement &Directive, const std::string &Clause) {
  addOnce(Made.ByStatement[&Directive].Clauses, Clause);
}

void Edits::share(const Statement &Inner, const std::string &Variable) {
  for (const Statement *Around = Inner.Parent; Around; Around = Around->Parent)
    if (const auto *Threads = as<OpenMp>(Around);
        Threads &&
        std::ranges::count(Threads->Clauses, "default",
                           &OpenMp::Clause::Name) &&
        std::ranges::count(Made.ByStatement[Around].Clauses,
                           "private(" + Variable + ")") == 0)
      addClause(*Around, "shared(" + Variable + ")");
}

void Edits::privatize(const Statement &Inner, const std::string &Variable) {
  for (const Statement *Team : teamsAround(Inner))
    addClause(*Team, "private(" + Variable + ")");
}

void Edits::rename(const Statement &Construct, const std::string &Words) {
  for (const auto &[Old, New] : {std::pair(Construct.Head.Begin, Words),
                                 {Construct.Tail.Begin, "end " + Words}})
    Made.Retired.emplace_back(readDirective(Source->Text, Old, "$omp").Whole,
                              "!$omp " + New);
}

void Edits::retire(Span Directive) {
  if (!Directive.Begin)
    return;
  once("directive " + std::to_string(Directive.Begin), [&] {
    std::string Words = "! Shingle:";
    for (const char Letter :
         readDirective(Source->Text, Directive.Begin, "$shingle").Words)
      if (!std::isspace(static_cast<unsigned char>(Letter)))
        Words += Letter;
      else if (!Words.ends_with(' '))
        Words += ' ';
    Made.Retired.emplace_back(Directive, Words);
  });
}

void Edits::use(const Scope &In, const std::string &Statement) {
  addOnce(Made.ByScope[unitOf(&In)].Uses, Statement);
}

void Edits::declare(const Scope &In, const Lines &New) {
  if (Declared.emplace(unitOf(&In), New).second)
    append(Made.ByScope[unitOf(&In)].Declarations, New);
}

void Edits::atEntry(const Scope &In, const Lines &New) {
  append(Made.ByScope[unitOf(&In)].Entry, New);
}

void Edits::contain(const Scope &In, const Lines &New) {
  append(Made.ByScope[unitOf(&In)].Contained, New);
}

void Edits::ahead(const Scope &Unit, const Lines &New) {
  append(Made.ByScope[unitOf(&Unit)].Ahead, New);
}

void Edits::after(const Scope &Unit, const Lines &New) {
  append(Made.ByScope[unitOf(&Unit)].After, New);
}

std::string Edits::excerpt(const Statements &Copied) const {
  const Statement &First = *Copied.front();
  const Location Begin = as<OpenMp>(&First)
                             ? Source->Text.lineOf(First.Head.Begin).Begin
                             : startOf(First.Head);
  std::vector<Patch> Patches = patchesFor(*Source, Made, Copied);
  // What goes above the first statement and below the last may be further out.
  const Span Range{Begin, spanOf(*Copied.back()).End};
  for (Patch &Each : Patches)
    if (Each.Old.Begin == Each.Old.End)
      Each.Old.Begin = Each.Old.End =
          std::clamp(Each.Old.Begin, Range.Begin, Range.End);
  return applyPatches(Source->Text, Range, Patches, /*Marked=*/true);
}

std::string Edits::lineMarker(Location At) const {
  return applyPatches(Source->Text, {At, At}, {}, /*Marked=*/true);
}

Edits Edits::withoutEdits() const { return Edits(*Source); }

const Statement &Edits::statementAt(Location Begin) const {
  const auto Found =
      std::ranges::find_if(Source->AllStatements, [&](const Statement &Each) {
        return Each.Head.Begin == Begin &&
               !(Each.Parent && Each.Parent->Head.Begin == Begin);
      });
  assert(Found != Source->AllStatements.end());
  return *Found;
}

void Edits::above(Location Begin, const Lines &New) {
  above(statementAt(Begin), New);
}

void Edits::below(Location End, Location Like, const Lines &New) {
  const Statement *Outermost = nullptr;
  for (const Statement &Each : Source->AllStatements)
    if (spanOf(Each).End == End && Each.Head.Begin >= Like &&
        (!Outermost || Each.Head.Begin < Outermost->Head.Begin))
      Outermost = &Each;
  assert(Outermost);
  below(statementAt(Outermost->Head.Begin), New);
}

std::pair<std::string, unsigned> Edits::where(Location At) const {
  FilePosition Place = Source->Text.resolve(At);
  return {std::move(Place.File), Place.Line};
}

std::string Edits::fileLiteral(const std::string &Given) const {
  return quoted(Given);
}

std::string Edits::freshName(std::string Wanted) const {
  while (std::ranges::count(Source->Symbols, Wanted, &Symbol::Name) > 0)
    Wanted += "x";
  return Wanted;
}

const Symbol *Edits::hidesIntrinsic() const {
  for (const auto &[At, How] : Made.ByStatement)
    for (const Lines &New :
         {How.Above, How.Closest, How.BodyStart, How.Below,
          How.Replacement.value_or(Lines()), Lines{How.Control.value_or("")}})
      if (const Symbol *Own = hiddenIn(*At->In, New))
        return Own;
  for (const auto &[In, How] : Made.ByScope)
    if (const Symbol *Own = hiddenIn(*In, How.Entry))
      return Own;
  return nullptr;
}

bool Edits::empty() const {
  return Made.ByStatement.empty() && Made.ByScope.empty();
}

std::string Edits::apply(bool NameOriginal) const {
  const Location Start = Source->Text.files().front().Start;
  return applyPatches(Source->Text, {Start, endOfFile(Source->Text, Start)},
                      patchesFor(*Source, Made), NameOriginal);
}

} // namespace shingle::compiler::fortran
