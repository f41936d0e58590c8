/// \file
/// Takes each question from the IR's nodes back to Clang's.
#include "ClangExchanges.h"

#include "Editing.h"
#include "FrozenValues.h"
#include "Interior.h"
#include "Locations.h"
#include "LoopHeaders.h"
#include "Syntax.h"

#include "clang/AST/StmtOpenMP.h"

using namespace clang;

namespace shingle::compiler {

bool ClangExchanges::isEditable(Location At) const {
  const SourceManager &SM = L.TU.Context.getSourceManager();
  return decode(At).isFileID() && !SM.isInSystemHeader(decode(At)) &&
         !SM.isLoadedSourceLocation(decode(At));
}

std::optional<TableEntry>
ClangExchanges::addressOf(const ir::Symbol &Variable) {
  if (Variable.Kept != ir::Storage::StaticLocal)
    return Linker.of(L.Declared.origin<VarDecl>(Variable));
  return declarationSyntax(Variable)
             ? std::optional(TableEntry{.Static = &Variable})
             : std::nullopt;
}

std::optional<TableEntry>
ClangExchanges::addressOf(const ir::Function &Callee) {
  return Linker.of(L.Declared.origin<FunctionDecl>(Callee));
}

CallTarget ClangExchanges::targetOf(const ir::Node *Call) {
  const auto &Parts = ir::get<ir::Call>(Call);
  if (Parts.Callee && !Parts.Slot)
    return {.Id = Parts.Callee->Id, .Word = Parts.Callee->Name};
  const auto *Written = L.Origins.contains(Call)
                            ? dyn_cast<CallExpr>(L.Origins.at(Call).Bare)
                            : nullptr;
  return Written ? Linker.indirectTarget(Written)
                 : CallTarget{.Word = "a destructor"};
}

bool ClangExchanges::mayBeInterposed(const ir::Function &Defined) {
  const LangOptions &Language = L.TU.Context.getLangOpts();
  return Language.PICLevel && !Language.PIE && !Defined.Id.empty() &&
         !Defined.Inline &&
         L.Declared.origin<FunctionDecl>(Defined)->getVisibility() ==
             DefaultVisibility;
}

std::string ClangExchanges::idOf(const ir::Function &Defined) {
  if (!Defined.Id.empty())
    return Defined.Id;
  const auto [File, Line, Column] = L.Out.sources().resolve(Defined.At);
  return L.TU.Text.fileStem(decode(Defined.At)) + ":" + std::to_string(Line) +
         ":" + Defined.Name;
}

std::string ClangExchanges::signatureOf(const ir::Function &Defined) {
  return Linker.signatureOf(L.Declared.origin<FunctionDecl>(Defined));
}

std::string ClangExchanges::signatureIfTaken(const ir::Function &Defined) {
  return Addresses::signatureIfTaken(L.Declared.origin<FunctionDecl>(Defined));
}

/// The table is static, which an `inline` function of C may not use.
bool ClangExchanges::seesTable(const ir::Function &Defined) {
  const auto *Function = L.Declared.origin<FunctionDecl>(Defined);
  return L.TU.Context.getSourceManager().isInMainFile(
             Function->getBody()->getBeginLoc()) &&
         !Function->isConstexpr() &&
         (L.TU.Context.getLangOpts().CPlusPlus || !Function->isInlined() ||
          !Function->isExternallyVisible());
}

std::optional<LoopSyntax>
ClangExchanges::levelSyntax(const LoopNest::Level &Cut) {
  const auto Whole = editStatement(L, Cut.Whole),
             Body = editStatement(L, ir::get<ir::Loop>(Cut.Loop).Body);
  LoopSyntax Syntax;
  // As for a loop in a callee, whose text serves all its callers.
  if (!Whole || !Body ||
      !cutCounted(L, {Cut.Loop, Cut.Loop, {Cut.Loop}}, Cut.Header.Counter,
                  Syntax))
    return std::nullopt;
  Syntax.Whole = *Whole;
  Syntax.Body = *Body;
  if (const Location At =
          Cut.Whole == Cut.Loop ? 0 : defaultClauseOf(Cut.Whole))
    Syntax.SharedClauses = {At};
  return Syntax;
}

Location ClangExchanges::defaultClauseOf(const ir::Node *Directive) {
  const auto *Clause =
      cast<OMPExecutableDirective>(L.Origins.at(Directive).Bare)
          ->getSingleClause<OMPDefaultClause>();
  return Clause && Clause->getEndLoc().isFileID()
             ? encode(Clause->getEndLoc().getLocWithOffset(1))
             : 0;
}

std::optional<Span>
ClangExchanges::expressionSyntax(const ir::Node *Expression) {
  if (!L.Origins.contains(Expression))
    return std::nullopt;
  const SourceRange Tokens = L.Origins.at(Expression).Bare->getSourceRange();
  // A macro may use its argument twice, or make a string of it.
  return Tokens.getBegin().isMacroID() ? std::nullopt : L.TU.Text.span(Tokens);
}

std::optional<Span> ClangExchanges::calleeSyntax(const ir::Node *Call) {
  const auto *Written = cast<CallExpr>(L.Origins.at(Call).Bare);
  const SourceRange Name = Written->getCallee()->getSourceRange();
  const auto Text = L.TU.Text.span(Name);
  return Text && isEditable(Text->Begin) && !L.TU.Text.macroFor(Name)
             ? Text
             : std::nullopt;
}

std::optional<Lending>
ClangExchanges::entrySyntax(const ir::Function &Defined) {
  const auto *Function = L.Declared.origin<FunctionDecl>(Defined);
  const LangOptions &Language = L.TU.Context.getLangOpts();
  auto Entry = editEntry(L.TU, Function);
  if (!Entry || !isEditable(Entry->Entry) || Defined.IsMain ||
      (Defined.Kind != ir::FunctionKind::Named &&
       Defined.Kind != ir::FunctionKind::Operator) ||
      (Entry->ForceInlineAt && (Defined.Overridable || !Language.CPlusPlus)) ||
      (!Language.C99 && !Language.CPlusPlus11))
    return std::nullopt;
  return Entry;
}

/// The table is the main file's, and has one entry for the variable.
std::optional<StatementSpan>
ClangExchanges::declarationSyntax(const ir::Symbol &Static) {
  const auto *Function = L.Declared.origin<FunctionDecl>(*Static.Owner);
  if (Function->isTemplateInstantiation() || Static.Owner->Host ||
      (Function->isInlined() && Function->isExternallyVisible()) ||
      !L.TU.Context.getSourceManager().isInMainFile(decode(Static.At)))
    return std::nullopt;
  std::optional<StatementSpan> Found;
  ir::walk(Static.Owner->body(), [&](const ir::Node *N) {
    if (ir::is<ir::Declare>(N) && ir::get<ir::Declare>(N).Named == &Static &&
        ir::is<ir::Block>(N->Parent->Parent))
      if (const auto Text = editStatement(L, N->Parent))
        Found = *Text;
    return true;
  });
  return Found;
}

OrRefusal<Interior> ClangExchanges::interior(const InteriorRequest &Asked) {
  return outlineInterior(L, Asked);
}

ExchangeFrontEnd::Premises
ClangExchanges::premisesOf(const std::set<const ir::Function *> &Inspected) {
  std::vector<const FunctionDecl *> Functions;
  for (const ir::Function *Each : L.Out.Functions)
    if (Inspected.contains(Each))
      Functions.push_back(L.Declared.origin<FunctionDecl>(*Each));
  const SourceManager &SM = L.TU.Context.getSourceManager();
  FrozenValues Frozen = frozenValuesOf(L.TU, Functions);
  return {L.TU.Branches.choosing(Frozen.Text,
                                 SM.getLocForEndOfFile(SM.getMainFileID())),
          std::move(Frozen.Tests)};
}

} // namespace shingle::compiler
