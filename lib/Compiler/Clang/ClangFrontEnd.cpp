/// \file
/// Takes each question from the IR's nodes back to Clang's.
#include "ClangFrontEnd.h"
#include "BuildConditions.h"
#include "Editing.h"
#include "Placement.h"
#include "SelfContained.h"
#include "SiteNames.h"

#include "Compiler/Terms/CPrinter.h"

#include "clang/AST/ASTLambda.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace shingle::compiler {
namespace {

class ClangSourceMap : public SourceMap {
public:
  explicit ClangSourceMap(const Program &TU) : TU(TU) {}

  FilePosition resolve(Location At) const override {
    const PresumedLoc Where =
        TU.Context.getSourceManager().getPresumedLoc(decode(At));
    return Where.isValid() ? FilePosition{Where.getFilename(), Where.getLine(),
                                          Where.getColumn()}
                           : FilePosition();
  }

  bool isBefore(Location Left, Location Right) const override {
    return TU.Text.isBefore(decode(Left), decode(Right));
  }

private:
  const Program &TU;
};

StatementPath positionOf(const Lowering &L, const ir::Node *Statement) {
  StatementPath Where{L.Declared.origin<FunctionDecl>(*functionOf(Statement)),
                      {}};
  for (const ir::Node *Each : pathTo(Statement)) {
    Where.Path.push_back(L.Origins.at(Each).Written);
    while (Each != Statement && isa<AttributedStmt>(Where.Path.back()))
      Where.Path.push_back(
          cast<AttributedStmt>(Where.Path.back())->getSubStmt());
  }
  return Where;
}

} // namespace

ClangFrontEnd::ClangFrontEnd(ASTContext &Context, Preprocessor &Preprocessor,
                             const Conditionals &Branches)
    : TU{Context, Preprocessor, Branches},
      Lowered(std::make_unique<ClangSourceMap>(TU)) {}

std::vector<MarkedStatement>
ClangFrontEnd::findMarked(const ir::Function *Function,
                          const std::vector<Mark> &Marks) {
  const auto *Written = L.Declared.origin<FunctionDecl>(*Function);
  const Stmt *Body = Written->getBody();
  std::vector<MarkedStatement> Marked;
  for (const Mark &Each : Marks) {
    const Stmt *Found =
        TU.Text.contains(Body->getSourceRange(), decode(Each.At))
            ? statementAfter(TU.Text, Body, decode(Each.At))
            : nullptr;
    if (!Found || isLeftAlone(TU, Written, Each, Marks))
      continue;
    Function->definition();
    // Of two pragmas on one statement, the second has none.
    if (const ir::Node *Statement = L.Statements.lookup(Found);
        Statement && (Marked.empty() || Marked.back().Statement != Statement))
      Marked.push_back({&Each, Statement});
  }
  return Marked;
}

Notation ClangFrontEnd::notation() const { return printC; }

bool ClangFrontEnd::isSelfContained(const ir::Function *Function) const {
  return compiler::isSelfContained(L.Declared.origin<FunctionDecl>(*Function));
}

std::unique_ptr<Names> ClangFrontEnd::namesAt(const ir::Node *Statement) {
  return std::make_unique<SiteNames>(L, positionOf(L, Statement));
}

OrRefusal<StatementSpan>
ClangFrontEnd::statementSyntax(const ir::Node *Statement) {
  return editStatement(L, Statement);
}

/// Of all directives, only OpenMP's and our own change nothing that follows.
bool ClangFrontEnd::spells(const ir::Node *Statement, const std::string &Name) {
  if (!TU.Context.getLangOpts().CPlusPlus)
    return false;
  const auto Where = statementSyntax(Statement);
  return !Where || llvm::Regex("(^|[^[:alnum:]_])" + llvm::Regex::escape(Name) +
                               "($|[^[:alnum:]_])")
                       .match({TU.Context.getSourceManager().getCharacterData(
                                   decode(Where->Begin)),
                               Where->End - Where->Begin});
}

bool ClangFrontEnd::canMoveAcross(Span Between) {
  const SourceManager &SM = TU.Context.getSourceManager();
  if (!SM.isWrittenInSameFile(decode(Between.Begin), decode(Between.End)))
    return false;
  const StringRef Text(SM.getCharacterData(decode(Between.Begin)),
                       Between.End - Between.Begin);
  return !Text.contains("__COUNTER__") &&
         llvm::all_of(llvm::split(Text, '\n'), [](StringRef Line) {
           Line = Line.ltrim();
           if (!Line.consume_front("#"))
             return true;
           Line = Line.ltrim();
           return Line.consume_front("pragma") &&
                  (Line.ltrim().starts_with("omp") ||
                   Line.ltrim().starts_with("shingle"));
         });
}

OrRefusal<CallSyntax> ClangFrontEnd::callSyntax(const SiteCall &Call,
                                                CallEdit How) {
  return editCall(L, Call, How);
}

OrRefusal<LoopSyntax> ClangFrontEnd::loopSyntax(const StripMining &Strips,
                                                size_t Index, LoopEdit How) {
  return editLoop(L, Strips, Index, How);
}

OrRefusal<SingleSyntax> ClangFrontEnd::singleSyntax(const ir::Node *Single) {
  const Stmt *Written = L.Origins.at(Single).Bare;
  const SourceLocation Begin = Written->getBeginLoc(),
                       End = Written->getEndLoc();
  const auto Whole = editStatement(L, Single);
  if (!Whole || Begin.isMacroID() || End.isMacroID() ||
      *TU.Context.getSourceManager().getCharacterData(Begin) != '#')
    return FrontEnd::singleSyntax(Single);
  return SingleSyntax{*Whole, {encode(Begin), encode(End)}};
}

bool ClangFrontEnd::withholdsVariables(const ir::Node *Directive) const {
  const auto *Clause =
      cast<OMPExecutableDirective>(L.Origins.at(Directive).Bare)
          ->getSingleClause<OMPDefaultClause>();
  return Clause && Clause->getDefaultKind() != llvm::omp::OMP_DEFAULT_shared;
}

std::optional<Refusal> ClangFrontEnd::placeSite(const ir::Node *Statement,
                                                Site &Made) {
  const LangOptions &Language = TU.Context.getLangOpts();
  if (const DiagnosticOptions &Asked =
          TU.Context.getDiagnostics().getDiagnosticOptions();
      !Language.C99 && !Language.CPlusPlus11 &&
      (Asked.Pedantic || Asked.PedanticErrors))
    return Refusal{
        Reason::Unsupported, Made.At,
        "the generated code is not pedantic C89 or C++98",
        "drop '-pedantic', or compile with '-std=c99', '-std=c++11' or later"};
  const auto Text = statementSyntax(Statement);
  if (!Text)
    return Text.refusal();
  Made.Start = *Text;
  hoistPastJumps(TU, positionOf(L, Statement), Made);
  return std::nullopt;
}

OrRefusal<std::vector<std::string>> ClangFrontEnd::buildConditions(
    const Region &Code, const std::vector<const ir::Function *> &Callees) {
  AnalysedCode Read{L.Declared.origin<FunctionDecl>(*Code.function()), {}, {}};
  for (const ir::Node *Each : Code.Statements)
    Read.Statements.push_back(L.Origins.at(Each).Written);
  for (const ir::Function *Each : Callees)
    Read.Callees.push_back(L.Declared.origin<FunctionDecl>(*Each));
  return conditionsOf(TU, Read);
}

std::string ClangFrontEnd::namePrefix(const ir::Function *Function,
                                      Location At) {
  std::string Prefix;
  for (const DeclContext *Context = L.Declared.origin<FunctionDecl>(*Function);
       Context; Context = Context->getParent())
    if (const auto *Named = dyn_cast<NamedDecl>(Context);
        Named && Named->getDeclName() && !isLambdaCallOperator(Context) &&
        !isa<NamespaceDecl, CXXConstructorDecl>(Named))
      Prefix = Named->getNameAsString() + "." + Prefix;
  return TU.Text.fileStem(decode(At)) + "." + Prefix;
}

std::string ClangFrontEnd::excerpt(const ir::Node *Access) {
  constexpr size_t MaxLength = 48;
  if (targetOf(Access) || ir::is<ir::Load>(Access))
    if (L.Origins.contains(Access->Parts[0]))
      Access = Access->Parts[0];
  // The nodes of a model stand for its call.
  while (Access->Parent && !L.Origins.contains(Access))
    Access = Access->Parent;
  if (!Access->Ty || !L.Origins.contains(Access))
    return "";
  const std::string Words =
      TU.Text.text(L.Origins.at(Access).Bare->getSourceRange()).value_or("");
  llvm::SmallVector<StringRef> Pieces;
  llvm::SplitString(Words, Pieces);
  const std::string Text = llvm::join(Pieces, " ");
  const bool Fits = Text.size() <= MaxLength &&
                    llvm::all_of(Text, llvm::isPrint) &&
                    llvm::none_of(std::array{"/*", "*/", "//", "??", "\\"},
                                  [&](const char *Mark) {
                                    return StringRef(Text).contains(Mark);
                                  });
  return Fits ? Text : calleeOf(Access) ? "a call" : "";
}

Location ClangFrontEnd::pragmaPlace(const ir::Node *Statement) {
  return encode(TU.Context.getSourceManager().getExpansionLoc(
      L.Origins.at(Statement).Written->getBeginLoc()));
}

} // namespace shingle::compiler
