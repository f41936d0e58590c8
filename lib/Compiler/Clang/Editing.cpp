/// \file
/// Statements, calls, loops and the callees on the way to them.
#include "Editing.h"
#include "Algorithms.h"
#include "LoopHeaders.h"

#include "Compiler/Rewrite/Lendings.h"

#include "clang/AST/ASTLambda.h"

using namespace clang;

namespace shingle::compiler {
namespace {

Refusal inMacro(const Stmt *S, const std::string &What) {
  return {Reason::Macro, locationOf(S),
          What + " is inside a macro's definition",
          "write it out here, or make the macro a function"};
}

/// A lambda is constexpr without saying so, which matters if a constant beside
/// it is computed by it.
bool mustStayConstant(const FunctionDecl *Callee) {
  if (!isLambdaCallOperator(Callee))
    return Callee->isConstexprSpecified();
  const FunctionDecl *Around = outermostFunction(Callee);
  bool Found = false;
  const auto Search = [&](const Stmt *Constant) {
    walk(Constant, [&](const Stmt *S) {
      return !(Found |=
               isa<CallExpr>(S) && userCallee(cast<CallExpr>(S)) == Callee);
    });
  };
  walk(Around ? Around->getBody() : nullptr, [&](const Stmt *S) {
    if (const auto *Declarations = dyn_cast<DeclStmt>(S))
      for (const Decl *D : Declarations->decls()) {
        if (const auto *Assertion = dyn_cast<StaticAssertDecl>(D))
          Search(Assertion->getAssertExpr());
        else if (isa<VarDecl>(D) && cast<VarDecl>(D)->isConstexpr())
          Search(cast<VarDecl>(D)->getInit());
      }
    return !Found;
  });
  return Found;
}

/// \p Suffix names what each callee of \p Through is lent the site for.
OrRefusal<std::vector<Lending>>
lendAlong(const Lowering &L, const CallChain &Through,
          const std::function<std::string(size_t)> &Suffix) {
  const Program &TU = L.TU;
  const SourceManager &SM = TU.Context.getSourceManager();
  std::vector<Lending> Result;
  for (const ir::Node *Step : Through) {
    const auto *Call = cast<CallExpr>(L.Origins.at(Step).Bare);
    const FunctionDecl *Callee = userCallee(Call);
    const auto *Body = dyn_cast<CompoundStmt>(Callee->getBody());
    const auto Text = TU.Text.span(Call->getSourceRange());
    if (!Text || !Body || Body->getLBracLoc().isMacroID())
      return inMacro(Call, "the call of '" + Callee->getNameAsString() +
                               "', or its body,");
    if (mustStayConstant(Callee) ||
        SM.isLoadedSourceLocation(Body->getLBracLoc()))
      return Refusal{Reason::Unsupported, locationOf(Call),
                     "'" + Callee->getNameAsString() +
                         "' is constexpr or precompiled, and cannot be edited",
                     "make it an ordinary function of this file"};
    Lending Next = *editEntry(TU, Callee);
    Next.Call = *Text;
    Next.Suffix = Suffix(Result.size());
    Next.Key = TU.Text.fileStem(Body->getLBracLoc()) + ":" +
               std::to_string(SM.getPresumedLineNumber(Body->getLBracLoc())) +
               ":" + Next.Suffix;
    Result.push_back(std::move(Next));
  }
  return Result;
}

/// The ends of the `default` clauses on the directives that each strip runs.
std::vector<Location> defaultClausesAround(const Lowering &L,
                                           const StripLoop &Strips) {
  std::vector<Location> Ends;
  for (const ir::Node *Around : pathTo(Strips.Loop))
    if (ir::is<ir::Directive>(Around) && isWithin(Around, Strips.outermost()))
      if (const auto *Clause =
              cast<OMPExecutableDirective>(L.Origins.at(Around).Bare)
                  ->getSingleClause<OMPDefaultClause>();
          Clause && Clause->getEndLoc().isFileID())
        Ends.push_back(encode(Clause->getEndLoc().getLocWithOffset(1)));
  return Ends;
}

} // namespace

std::optional<Lending> editEntry(const Program &TU,
                                 const FunctionDecl *Callee) {
  const SourceManager &SM = TU.Context.getSourceManager();
  const auto *Body = dyn_cast<CompoundStmt>(Callee->getBody());
  if (!Body || Body->getLBracLoc().isMacroID() || mustStayConstant(Callee))
    return std::nullopt;
  Lending Made;
  Made.Entry = encode(Body->getLBracLoc().getLocWithOffset(1));
  const FunctionDecl *Written = Callee->getTemplateInstantiationPattern()
                                    ? Callee->getTemplateInstantiationPattern()
                                    : Callee;
  if (Callee->isExternallyVisible() &&
      (Callee->isInlined() || Written != Callee) &&
      !isLambdaCallOperator(Callee) && !SM.isInMainFile(Body->getLBracLoc())) {
    Made.ForceInlineAt =
        encode(SM.getExpansionLoc(Written->getInnerLocStart()));
    Made.DeclaredInline = Written->isInlined();
  }
  return Made;
}

OrRefusal<StatementSpan> editStatement(const Lowering &L,
                                       const ir::Node *Statement) {
  const Stmt *Written = L.Origins.at(Statement).Written;
  const auto Text = L.TU.Text.statement(Written);
  if (!Text)
    return inMacro(Written, "the statement");
  const ir::Node *Parent = Statement->Parent;
  while (ir::is<ir::Label>(Parent))
    Parent = Parent->Parent;
  return StatementSpan{*Text, !ir::is<ir::Block>(Parent)};
}

OrRefusal<CallSyntax> editCall(const Lowering &L, const SiteCall &Made,
                               FrontEnd::CallEdit How) {
  auto Through =
      lendAlong(L, Made.Through, [&](size_t) { return suffixForCalls(How); });
  if (!Through)
    return Through.refusal();
  const Source &Text = L.TU.Text;
  const auto *Call = cast<CallExpr>(L.Origins.at(Made.Call).Bare);
  const auto Name = Text.span(Call->getCallee()->getSourceRange());
  const auto Last = Text.span(Call->getCallee()->getEndLoc());
  const auto Whole = Text.span(Call->getSourceRange());
  const Location Arguments = Last ? Text.afterNextToken(*Last) : 0;
  const auto Status =
      How.StatusIsUnread
          ? Text.span(Call->getArg(Made.Op->position(mpi::Role::Status).value())
                          ->getSourceRange())
          : std::nullopt;
  if (!Name || !Arguments || !Whole || (How.StatusIsUnread && !Status) ||
      Text.macroFor(Call->getCallee()->getSourceRange()))
    return inMacro(Call, "the call of '" + std::string(Made.Op->Name) + "'");
  return CallSyntax{Made.Op, *Through, *Whole, *Name, Arguments, Status};
}

OrRefusal<LoopSyntax> editLoop(const Lowering &L, const StripMining &All,
                               size_t Index, FrontEnd::LoopEdit How) {
  const StripLoop &Strips = All.Loops[Index];
  CallChain Calls = Strips.Through;
  const bool IsAlgorithm = !Calls.empty() && !userCallee(Calls.back());
  Calls.resize(Calls.size() - IsAlgorithm);
  auto Through = lendAlong(L, Calls, [&](size_t Depth) {
    return suffixForLoop(All, Index, Depth, L.Out.sources());
  });
  if (IsAlgorithm) {
    auto Syntax = Through
                      ? editAlgorithm(L, Strips.Through.back(), !Calls.empty())
                      : Through.refusal();
    if (Syntax)
      Syntax->Through = *Through;
    return Syntax;
  }
  const auto Whole = editStatement(L, Strips.outermost()),
             Own = editStatement(L, Strips.Whole);
  if (!Through || !Whole || !Own)
    return !Through ? Through.refusal()
           : !Whole ? Whole.refusal()
                    : Own.refusal();

  LoopSyntax Syntax;
  Syntax.Through = *Through;
  Syntax.Whole = *Whole;
  Syntax.Own = *Own;
  Syntax.SharedClauses = defaultClausesAround(L, Strips);
  if (!ir::is<ir::Loop>(Strips.Loop)) {
    if (!How.MayCutHeader || !cutPanels(L, Strips, Syntax))
      return Refusal{Reason::LoopForm, Strips.Loop->At,
                     "this call cannot be repeated for each panel",
                     "pass it plain variables, outside any macro or template"};
    Syntax.Form = LoopSyntax::Kind::Panels;
  } else if (How.MayCutHeader && cutCounted(L, Strips, How.Counter, Syntax)) {
    Syntax.Form = LoopSyntax::Kind::Counted;
  } else if (How.MayCutHeader && cutRange(L, Strips, Syntax)) {
    Syntax.Form = LoopSyntax::Kind::Range;
  } else {
    const Stmt *Loop = L.Origins.at(Strips.Loop).Bare;
    const auto Body = L.TU.Text.statement(bodyOf(Loop));
    if (!Body)
      return inMacro(Loop, "the loop's body");
    Syntax.Body = *Body;
  }
  return Syntax;
}

} // namespace shingle::compiler
