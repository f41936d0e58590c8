/// \file
/// Looks at the site's file, at its function, and at the preprocessor's lines.
#include "PlaceOfCopy.h"

#include "Compiler/Exchanges/BackEdge.h"
#include "Locations.h"
#include "Syntax.h"

#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace clang;

namespace shingle::compiler {
namespace {

class PlaceChecker {
public:
  PlaceChecker(Lowering &L, const InteriorRequest &Asked)
      : L(L), Asked(Asked),
        Function(L.Declared.origin<FunctionDecl>(*functionOf(Asked.Start))) {}

  std::optional<Refusal> run() const {
    if (const char *Why = checkPlace())
      return Refusal{Reason::Unsupported, Asked.Start->At, Why,
                     "move the exchange and its loops into a function of "
                     "their own, in a source file"};
    if (llvm::any_of(Function->redecls(), [&](const FunctionDecl *Each) {
          return hasOwnOptions(Each);
        }))
      return Refusal{Reason::Unsupported, Asked.Start->At,
                     "a copy of the loop would lack the function's 'target' or "
                     "'optimize' attribute, and might round differently",
                     "move the loop into a function that has the attribute, "
                     "and take it off this one"};
    for (const ir::Nodes *List : {&Asked.Statements, &Asked.Omitted})
      for (const ir::Node *Each : *List)
        if (splitsConditional(Each))
          return Refusal{Reason::Unsupported, Each->At,
                         "this statement cannot be copied, as only a part of "
                         "it is within an '#if'",
                         "put the whole statement in each branch"};
    return std::nullopt;
  }

private:
  const Stmt *written(const ir::Node *N) const {
    return L.Origins.at(N).Written;
  }

  /// Whether the text of \p Statement has some but not all of the directives
  /// from an `#if` to its `#endif`.
  bool splitsConditional(const ir::Node *Statement) const {
    const auto Whole = isInHeader(Statement)
                           ? Text.span(written(Statement)->getSourceRange())
                           : Text.statement(written(Statement));
    if (!Whole)
      return false;
    const StringRef Words(
        Context.getSourceManager().getCharacterData(decode(Whole->Begin)),
        Whole->End - Whole->Begin);
    int Open = 0;
    for (StringRef Line : llvm::split(Words, '\n')) {
      if (Line = Line.ltrim(); !Line.consume_front("#"))
        continue;
      Line = Line.ltrim();
      if (Open == 0 && (Line.starts_with("el") || Line.starts_with("endif")))
        return true;
      Open += Line.starts_with("if") ? 1 : Line.starts_with("endif") ? -1 : 0;
    }
    return Open > 0;
  }

  /// Whether \p Word is GCC's `optimize`, or a macro that holds it at \p At.
  bool isOptimize(StringRef Word, SourceLocation At,
                  llvm::StringSet<> &Seen) const {
    if (Word == "optimize" || Word == "__optimize__")
      return Word != Function->getNameAsString();
    const MacroInfo *Macro =
        Seen.insert(Word).second ? Text.macroAt(Word, At) : nullptr;
    return Macro && llvm::any_of(Macro->tokens(), [&](const Token &Each) {
             return Each.is(tok::identifier) &&
                    isOptimize(Each.getIdentifierInfo()->getName(), At, Seen);
           });
  }

  /// Whether \p Declared asks to be compiled unlike the rest of its file.
  bool hasOwnOptions(const FunctionDecl *Declared) const {
    if (Declared->hasAttr<TargetAttr>() ||
        Declared->hasAttr<TargetClonesAttr>() ||
        Declared->hasAttr<TargetVersionAttr>() ||
        Declared->hasAttr<OptimizeNoneAttr>())
      return true;
    // Clang drops `optimize`, so it is sought in the text, which is taken from
    // the end of the declaration before.
    const SourceManager &SM = Context.getSourceManager();
    const SourceLocation At = SM.getExpansionLoc(Declared->getLocation());
    if (At.isInvalid())
      return false;
    const auto [File, Offset] =
        SM.getDecomposedExpansionLoc(Declared->getBeginLoc());
    const StringRef Buffer = SM.getBufferData(File);
    const size_t Before = Buffer.take_front(Offset).find_last_of(";}");
    Lexer Words(SM.getLocForStartOfFile(File), Context.getLangOpts(),
                Buffer.begin(),
                Buffer.begin() + (Before == StringRef::npos ? 0 : Before + 1),
                Buffer.end());
    llvm::StringSet<> Seen;
    bool InDirective = false;
    for (Token Next; !Words.LexFromRawLexer(Next);) {
      if (Next.isAtStartOfLine())
        InDirective = Next.is(tok::hash);
      if (InDirective)
        continue;
      if (Next.isOneOf(tok::l_brace, tok::semi))
        break;
      if (Next.is(tok::raw_identifier) &&
          llvm::none_of(Declared->parameters(),
                        [&](const ParmVarDecl *Each) {
                          return Each->getLocation() == Next.getLocation();
                        }) &&
          isOptimize(Next.getRawIdentifier(), At, Seen))
        return true;
    }
    return false;
  }

  const char *checkHeader() const {
    if (!IsCxx)
      return "an exchange site cannot be in a header of C";
    const SourceManager &SM = Context.getSourceManager();
    const Decl *Outermost = Function->getTemplateInstantiationPattern()
                                ? Function->getTemplateInstantiationPattern()
                                : Function;
    // What the site declares at file scope goes ahead of this.
    for (const DeclContext *Around = Outermost->getLexicalDeclContext();
         !Around->isTranslationUnit(); Around = Around->getLexicalParent())
      Outermost = cast<Decl>(Around);
    if (SM.getFileID(SM.getExpansionLoc(Outermost->getBeginLoc())) !=
        SM.getFileID(SM.getExpansionLoc(Start)))
      return "an exchange site cannot be in a header that is included within a "
             "declaration";
    // Linkers know a lambda by its number, which the interior's would change.
    bool HasLambda = false;
    walk(Function->getBody(),
         [&](const Stmt *S) { return !(HasLambda |= isa<LambdaExpr>(S)); });
    return HasLambda ? "an exchange site in a header cannot share its function "
                       "with a lambda"
                     : nullptr;
  }

  const char *checkPlace() const {
    const LangOptions &Language = Context.getLangOpts();
    const SourceLocation End = Function->getBody()->getEndLoc();
    if (!Language.C99 && !Language.CPlusPlus11)
      return "an exchange site needs C99 or C++11";
    if (const char *Why = Context.getSourceManager().isInMainFile(Start)
                              ? nullptr
                              : checkHeader())
      return Why;
    if (End.isMacroID() || isLambdaCallOperator(Function) ||
        Function->isConstexpr() ||
        (!IsCxx && Function->isInlined() && Function->isExternallyVisible()))
      return "an exchange site cannot be in a lambda, or in a function like "
             "this";
    bool HasLabel = false;
    walk(Function->getBody(),
         [&](const Stmt *S) { return !(HasLabel |= isa<LabelStmt>(S)); });
    for (const ir::Node *Each : Asked.Start->Parent->Parts)
      HasLabel |= ir::is<ir::Label>(Each);
    if (IsCxx && HasLabel)
      return "a jump may pass the start of the site";
    const ir::Node *First = Asked.TimeLoop ? Asked.TimeLoop : Asked.Start,
                   *Last = Asked.TimeLoop ? Asked.TimeLoop
                                          : Asked.Statements.back();
    return Text.hasDefinitionBetween(written(First)->getBeginLoc(),
                                     IsCxx ? written(Last)->getEndLoc() : End)
               ? "a macro changes between the loop and the place of its copy"
               : nullptr;
  }

  const Lowering &L;
  const InteriorRequest &Asked;
  const FunctionDecl *const Function;
  const ASTContext &Context = L.TU.Context;
  const Source &Text = L.TU.Text;
  const SourceLocation Start = written(Asked.Start)->getBeginLoc();
  const bool IsCxx = Context.getLangOpts().CPlusPlus;
};

} // namespace

std::optional<Refusal> checkPlaceOfCopy(Lowering &L,
                                        const InteriorRequest &Asked) {
  return PlaceChecker(L, Asked).run();
}

} // namespace shingle::compiler
