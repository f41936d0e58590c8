/// \file
/// The lexical side of the front end.
#include "Source.h"
#include "Syntax.h"

#include "clang/AST/Attr.h"
#include "clang/AST/StmtCXX.h"
#include "clang/AST/StmtOpenMP.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace shingle::compiler {
namespace {

/// The innermost statement that ends where \p S does.
const Stmt *lastStatement(const Stmt *S) {
  if (const auto *Directive = dyn_cast<OMPExecutableDirective>(S);
      Directive && Directive->hasAssociatedStmt())
    return lastStatement(Directive->getRawStmt());
  if (!isa<ForStmt, CXXForRangeStmt, WhileStmt, IfStmt, SwitchStmt, SwitchCase,
           LabelStmt, AttributedStmt>(S))
    return S;
  const Stmt *Last = nullptr;
  for (const Stmt *Child : S->children())
    Last = Child ? Child : Last;
  return lastStatement(Last);
}

/// The start of the line, continued or not, that holds \p Offset.
size_t lineStart(StringRef Text, size_t Offset) {
  while (true) {
    const size_t Start = Text.take_front(Offset).find_last_of('\n') + 1;
    if (Start == 0 ||
        !Text.take_front(Start - 1).rtrim(" \t\r").ends_with("\\"))
      return Start;
    Offset = Start - 1;
  }
}

} // namespace

std::optional<Span> Source::span(SourceRange Tokens) const {
  const CharSourceRange Range = Lexer::makeFileCharRange(
      CharSourceRange::getTokenRange(Tokens), SM, Language);
  if (Range.isInvalid())
    return std::nullopt;
  return Span{encode(Range.getBegin()), encode(Range.getEnd())};
}

std::optional<std::string> Source::text(SourceRange Tokens) const {
  const auto Found = span(Tokens);
  if (!Found)
    return std::nullopt;
  const StringRef Text = Lexer::getSourceText(
      CharSourceRange::getCharRange(decode(Found->Begin), decode(Found->End)),
      SM, Language);
  // A directive inside, or a line number, would mean something else in a copy.
  if (Text.contains('#') || Text.contains("__LINE__"))
    return std::nullopt;
  return Text.str();
}

/// Whether \p Words are one `_Pragma` for another tool, or one macro that gives
/// such a pragma or, for this compiler, nothing.
bool Source::isHint(StringRef Words, SourceLocation At) const {
  constexpr int MaxMacros = 8;
  StringRef Name = Words.take_while(
      [](char Letter) { return isAsciiIdentifierContinue(Letter); });
  const StringRef Arguments = Words.substr(Name.size()).trim();
  if (Name.empty() || Words.contains("shingle") ||
      !(Arguments.empty() ||
        (Arguments.starts_with("(") && Arguments.ends_with(")"))))
    return false;
  for (int Depth = 0; Name != "_Pragma"; ++Depth) {
    const MacroInfo *Macro = Depth < MaxMacros ? macroAt(Name, At) : nullptr;
    if (!Macro || Macro->tokens_empty())
      return Macro;
    const IdentifierInfo *First = Macro->tokens().front().getIdentifierInfo();
    if (!First || llvm::any_of(Macro->tokens(), [&](const Token &Each) {
          return Each.isOneOf(tok::semi, tok::l_brace, tok::kw_for, tok::kw_if,
                              tok::kw_while) ||
                 StringRef(Macros.getSpelling(Each)).contains("shingle");
        }))
      return false;
    Name = First->getName();
  }
  return true;
}

/// Whether the line after a `#` is an OpenMP directive that is a statement
/// itself, and not a part of the next.
static bool standsAlone(StringRef Line) {
  const auto Word = [&] {
    const StringRef Next = Line.ltrim().take_while(
        [](char Letter) { return isAsciiIdentifierContinue(Letter); });
    Line = Line.ltrim().drop_front(Next.size());
    return Next;
  };
  return Word() == "pragma" && Word() == "omp" &&
         llvm::is_contained({"barrier", "flush", "taskwait", "taskyield"},
                            Word());
}

SourceLocation Source::abovePragmas(SourceLocation Begin) const {
  const auto [File, Offset] = SM.getDecomposedLoc(Begin);
  const StringRef Text = SM.getBufferData(File);
  size_t Best = Offset, Line = lineStart(Text, Offset);
  if (const StringRef Before = Text.slice(Line, Offset).trim();
      isHint(Before, Begin))
    Best = Line;
  else if (!Before.empty())
    return Begin;
  // An OpenMP directive may begin inside a conditional of its own.
  int Open = 0;
  if (Text[Offset] == '#') {
    size_t Next = Offset;
    do
      Next = Text.find('\n', Next) + 1;
    while (Next != 0 && lineStart(Text, Next) != Next);
    StringRef Following = Text.substr(Next).ltrim();
    Open = Following.consume_front("#") && Following.ltrim().starts_with("e");
  }
  bool SawPragma = Open > 0, AboveOurs = false;
  while (Line > 0) {
    const size_t End = Line;
    Line = lineStart(Text, Line - 1);
    StringRef Directive = Text.slice(Line, End).trim();
    if (Directive.empty() || Directive.starts_with("//"))
      continue;
    if (!AboveOurs && Open == 0 && isHint(Directive, Begin)) {
      Best = Line;
      continue;
    }
    if (!Directive.consume_front("#"))
      break;
    Directive = Directive.ltrim();
    if (standsAlone(Directive))
      break;
    if (Directive.starts_with("endif"))
      ++Open;
    else if (Directive.starts_with("if") && Open > 0)
      --Open;
    else if (Directive.starts_with("pragma") && Directive.contains("shingle"))
      AboveOurs = true;
    else if (Directive.starts_with("pragma") &&
             (!AboveOurs || Directive.contains("ivdep") ||
              Directive.contains("unroll")))
      SawPragma = true;
    else if (Open == 0 || !Directive.starts_with("el"))
      break;
    if (Open == 0 && std::exchange(SawPragma, false))
      Best = Line;
  }
  return SM.getComposedLoc(File, Best);
}

std::optional<Span> Source::statement(const Stmt *S) const {
  const Stmt *Last = lastStatement(S);
  SourceLocation Begin = S->getBeginLoc(), End = Last->getEndLoc();
  if (const auto *Attributed = dyn_cast<AttributedStmt>(S);
      Attributed && Attributed->getAttrs().size() == 1 &&
      isa<LoopHintAttr>(Attributed->getAttrs()[0]))
    Begin = Attributed->getSubStmt()->getBeginLoc();
  if (Begin.isMacroID() && !isa<OMPExecutableDirective>(S) &&
      !Lexer::isAtStartOfMacroExpansion(Begin, SM, Language))
    return std::nullopt;
  Begin = SM.getExpansionLoc(Begin);
  const bool WholeMacro =
      End.isFileID() || Lexer::isAtEndOfMacroExpansion(End, SM, Language);
  const bool Closed = isa<CompoundStmt, NullStmt, DeclStmt, CXXTryStmt>(Last);
  End = SM.getExpansionRange(End).getEnd();
  if ((Closed && !WholeMacro) || SM.getFileID(Begin) != SM.getFileID(End))
    return std::nullopt;
  if (const auto Next = Lexer::findNextToken(End, SM, Language);
      !Closed && Next && Next->is(tok::semi))
    End = Next->getLocation();
  return Span{encode(abovePragmas(Begin)),
              encode(Lexer::getLocForEndOfToken(End, 0, SM, Language))};
}

Location Source::afterNextToken(Span Token) const {
  const auto Next = Lexer::findNextToken(decode(Token.Begin), SM, Language);
  return Next && Next->is(tok::l_paren) ? encode(Next->getEndLoc()) : 0;
}

std::optional<std::string> Source::macroFor(SourceRange Tokens) const {
  SourceLocation Begin = Tokens.getBegin(), End = Tokens.getEnd();
  if (Begin.isFileID() || End.isFileID())
    return std::nullopt;
  if (const auto Written = text(Tokens);
      Written && isValidAsciiIdentifier(*Written) &&
      Lexer::getSourceText(
          CharSourceRange::getTokenRange(SM.getSpellingLoc(Begin)), SM,
          Language) != *Written)
    return Written;

  // The macro may be used inside another's definition.
  while (SM.isMacroArgExpansion(Begin) && SM.isMacroArgExpansion(End)) {
    Begin = SM.getImmediateSpellingLoc(Begin);
    End = SM.getImmediateSpellingLoc(End);
  }
  if (Begin.isFileID() || End.isFileID() ||
      SM.getFileID(Begin) != SM.getFileID(End))
    return std::nullopt;
  const unsigned Length =
      Lexer::MeasureTokenLength(SM.getSpellingLoc(End), SM, Language);
  SourceLocation Use, UseEnd;
  if (!SM.isAtStartOfImmediateMacroExpansion(Begin, &Use) ||
      !SM.isAtEndOfImmediateMacroExpansion(
          End.getLocWithOffset(static_cast<int>(Length)), &UseEnd) ||
      Use != UseEnd)
    return std::nullopt;
  return Lexer::getSourceText(
             CharSourceRange::getTokenRange(SM.getSpellingLoc(Use)), SM,
             Language)
      .str();
}

bool Source::dependsOnPlace(const Expr *E) const {
  bool Found = false;
  walk(E, [&](const Stmt *S) {
    const SourceLocation At = S->getBeginLoc();
    return !(Found |= isa<SourceLocExpr>(S) ||
                      (isa<IntegerLiteral>(S) && At.isMacroID() &&
                       SM.isWrittenInScratchSpace(SM.getSpellingLoc(At))));
  });
  return Found;
}

const MacroInfo *Source::macroAt(StringRef Name, SourceLocation At) const {
  return Macros
      .getMacroDefinitionAtLoc(Macros.getIdentifierInfo(Name),
                               SM.getExpansionLoc(At))
      .getMacroInfo();
}

bool Source::isMacro(StringRef Name, SourceLocation At) const {
  const IdentifierInfo *Word = Macros.getIdentifierInfo(Name);
  const MacroInfo *Macro = macroAt(Name, At);
  // The C library defines `stdout` as itself.
  return Macro && Macro->isObjectLike() &&
         !(Macro->getNumTokens() == 1 &&
           Macro->getReplacementToken(0).getIdentifierInfo() == Word);
}

bool Source::hasDefinitionBetween(SourceLocation Begin,
                                  SourceLocation End) const {
  const StringRef Text = Lexer::getSourceText(
      CharSourceRange::getCharRange(SM.getExpansionLoc(Begin),
                                    SM.getExpansionLoc(End)),
      SM, Language);
  return llvm::any_of(llvm::split(Text, '\n'), [](StringRef Line) {
    Line = Line.ltrim();
    return Line.consume_front("#") &&
           (Line.ltrim().starts_with("define") ||
            Line.ltrim().starts_with("undef") || Line.contains("pop_macro") ||
            Line.ltrim().starts_with("include"));
  });
}

bool Source::isBefore(SourceLocation Left, SourceLocation Right) const {
  return Left.isValid() && Right.isValid() &&
         SM.isBeforeInTranslationUnit(SM.getExpansionLoc(Left),
                                      SM.getExpansionLoc(Right));
}

bool Source::contains(SourceRange Range, SourceLocation At) const {
  return Range.isValid() && !isBefore(At, Range.getBegin()) &&
         !isBefore(SM.getExpansionRange(Range.getEnd()).getEnd(), At);
}

std::string Source::fileStem(SourceLocation At) const {
  return llvm::sys::path::stem(SM.getPresumedLoc(At).getFilename()).str();
}

} // namespace shingle::compiler
