/// \file
/// Collects edits and applies them, with a `#line` after each run of new lines.
#include "Edits.h"
#include "Compiler/Clang/Locations.h"

#include <clang/AST/ASTContext.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>

using namespace clang;

namespace shingle::compiler {
namespace {

constexpr StringRef ByteOrderMark = "\xEF\xBB\xBF";

size_t lineStart(StringRef Text, size_t Offset) {
  const size_t Start = Text.take_front(Offset).find_last_of('\n') + 1;
  return Start == 0 && Text.starts_with(ByteOrderMark) ? ByteOrderMark.size()
                                                       : Start;
}

/// The start of the next line if nothing that matters follows on this one.
size_t pastLine(StringRef Text, size_t Offset) {
  const size_t End = Text.find('\n', Offset);
  const StringRef Rest = Text.slice(Offset, End).trim();
  const bool Comment =
      (Rest.starts_with("//") && !Rest.ends_with("\\")) ||
      (Rest.starts_with("/*") && Rest.find("*/") == Rest.size() - 2);
  return End != StringRef::npos && (Rest.empty() || Comment) ? End + 1 : Offset;
}

/// Indents each line by the sum of the \p Levels at or ahead of its start.
/// Directives in the first column, and lines that continue another, stay as
/// they are.
std::string withLevels(StringRef Text,
                       const std::multimap<size_t, int> &Levels) {
  std::string Result;
  auto Next = Levels.begin();
  int Depth = 0;
  bool Continued = false;
  for (size_t Start = 0; Start < Text.size();) {
    for (; Next != Levels.end() && Next->first <= Start; ++Next)
      Depth += Next->second;
    assert(Depth >= 0 && "a level ends that never began");
    const StringRef Line = Text.slice(
                        Start,
                        std::min(Text.find('\n', Start), Text.size()) + 1),
                    Code = Line.ltrim(" \t");
    const bool Stays =
        Continued || Line.starts_with("#") || Line.trim().empty();
    Result += Line.drop_back(Code.size());
    Result.append(Stays ? 0 : 2 * Depth, ' ');
    Result += Code;
    Continued = Line.rtrim().ends_with("\\") || Line.rtrim().ends_with("?\?/");
    Start += Line.size();
  }
  return Result;
}

/// A function that runs \p Body before `main`. Rewritten headers meet in one
/// translation unit, so the name comes from the body.
std::string constructor(const std::string &Body) {
  return "__attribute__((__constructor__)) static void shingle_list_" +
         llvm::utohexstr(static_cast<uint32_t>(llvm::xxh3_64bits(Body)), true) +
         "(void) {\n" + Body + "}\n";
}

} // namespace

std::string quoted(const std::string &Text) {
  std::string Literal = "\"";
  llvm::raw_string_ostream(Literal).write_escaped(Text);
  // Two question marks could begin a trigraph.
  for (size_t At = 0; (At = Literal.find("??", At)) != std::string::npos;)
    Literal.insert(++At, "\\");
  return Literal + "\"";
}

void retire(Edits &Out, Span Pragma) {
  std::string Words;
  const std::string Text = Out.text(Pragma);
  StringRef Rest = Text;
  if (const size_t Start = Rest.find("overlap"); Start != StringRef::npos)
    Rest = Rest.substr(Start).rtrim(Rest.starts_with("#") ? "" : "\")");
  for (const char Letter : Rest) {
    const bool Blank = llvm::isSpace(Letter) || Letter == '\\';
    if (!Blank && Words.ends_with(Letter == '/'   ? "*"
                                  : Letter == '*' ? "/"
                                                  : "\n"))
      Words += ' ';
    if (!Blank || !Words.ends_with(" "))
      Words += Blank ? ' ' : Letter;
  }
  // What _Pragma's closing bracket took along.
  Words.append(
      std::max<ptrdiff_t>(llvm::count(Words, '(') - llvm::count(Words, ')'), 0),
      ')');
  Out.once("pragma " + std::to_string(Pragma.Begin),
           [&] { Out.replace(Pragma, "/* Shingle: " + Words + " */"); });
}

void Edits::add(Edit New) {
  New.Key = CurrentKey;
  List.push_back(std::move(New));
}

void Edits::replace(Span Old, std::string New) {
  add({Old.Begin, Edit::Rank::Replaces, std::move(New), Old.End - Old.Begin});
}

void Edits::wrap(Span Inner, std::string Before, std::string After) {
  add({Inner.Begin, Edit::Rank::Opens, std::move(Before)});
  add({Inner.End, Edit::Rank::Closes, std::move(After)});
}

std::string Edits::indented(Location Like, const Lines &New) const {
  const auto [File, Offset] =
      Context->getSourceManager().getDecomposedLoc(decode(Like));
  const StringRef Text = Context->getSourceManager().getBufferData(File);
  // Directives are often not indented, so the code under them decides.
  StringRef Line = Text.substr(lineStart(Text, Offset));
  for (bool Continued = false; Continued || Line.ltrim().starts_with("#");
       Line = Line.split('\n').second)
    Continued = Line.split('\n').first.rtrim().ends_with("\\");
  const StringRef Indent = Line.take_while(
      [](char Letter) { return Letter == ' ' || Letter == '\t'; });
  std::string Result;
  for (const std::string &Each : New)
    Result += Indent.str() + Each + "\n";
  return Result;
}

bool Edits::addWithinLine(Location At, Edit::Rank Order, const Lines &New) {
  if (!KeepLines || llvm::any_of(New, [](StringRef Line) {
        return Line.ltrim().starts_with("#");
      }))
    return false;
  add({At, Order, " " + llvm::join(New, " ") + " ", 0, "", /*Shifts=*/false});
  return true;
}

void Edits::above(Location Begin, const Lines &New) {
  const auto [File, Offset] =
      Context->getSourceManager().getDecomposedLoc(decode(Begin));
  const StringRef Text = Context->getSourceManager().getBufferData(File);
  const StringRef Before = Text.slice(lineStart(Text, Offset), Offset);
  // A directive needs its line to itself, but the line above may have room.
  const size_t Line = lineStart(Text, Offset);
  const StringRef Above =
      Line > 0 ? Text.slice(lineStart(Text, Line - 1), Line).rtrim("\r\n")
               : "#";
  const bool IsDirective = Text.substr(Offset).ltrim().starts_with("#"),
             HasRoom = !Above.contains("//") &&
                       (!Above.contains('#') || Above.contains("shingle"));
  if (!IsDirective
          ? addWithinLine(Begin, Edit::Rank::Above, New)
          : HasRoom &&
                addWithinLine(Begin - (Text.begin() + Offset - Above.end()),
                              Edit::Rank::Above, New))
    return;
  if (!New.empty())
    add({Begin -
             static_cast<Location>(Before.trim().empty() ? Before.size() : 0),
         Edit::Rank::Above, indented(Begin, New)});
}

void Edits::below(Location End, Location Like, const Lines &New) {
  if (addWithinLine(End, Edit::Rank::Below, New))
    return;
  const auto [File, Offset] =
      Context->getSourceManager().getDecomposedLoc(decode(End));
  const size_t Next =
      pastLine(Context->getSourceManager().getBufferData(File), Offset);
  add({End + static_cast<Location>(Next - Offset), Edit::Rank::Below,
       indented(Like, New)});
}

/// The lines of a raw string literal must stay as they are.
bool Edits::canIndent(Span Body) const {
  return Indent && !KeepLines && !StringRef(text(Body)).contains("R\"");
}

void Edits::open(Span Body, const Lines &New) {
  above(Body.Begin, New);
  List.back().Nests = canIndent(Body);
}

void Edits::close(Span Body, const Lines &New) {
  below(Body.End, Body.Begin, New);
  List.back().Nests = -canIndent(Body);
}

void Edits::atStartUp(Location Near, const Lines &New) {
  std::string Text;
  for (const std::string &Each : New)
    Text += "  " + Each + "\n";
  add({Near, Edit::Rank::StartUp, Text});
}

Location Edits::endOfMainFile() const {
  const SourceManager &SM = Context->getSourceManager();
  return encode(SM.getLocForEndOfFile(SM.getMainFileID()));
}

void Edits::atFileScope(const Lines &New, Location Near) {
  add({Near ? Near : endOfMainFile(), Edit::Rank::FileScope,
       llvm::join(New, "\n") + "\n"});
}

void Edits::atEnd(const Lines &New) {
  // The blank line ends a last line that is continued.
  add({endOfMainFile(), Edit::Rank::Above,
       "\n" + llvm::join(New, "\n") + "\n"});
}

bool Edits::replaces(Location At) const {
  return llvm::any_of(List, [&](const Edit &Each) {
    return Each.At == At && Each.Order == Edit::Rank::Replaces;
  });
}

Edits Edits::withoutEdits() const {
  RewriteOptions Same;
  Same.Indent = Indent;
  return {*Context, Same};
}

void Edits::merge(const Edits &Other) {
  for (const Edit &Each : Other.List)
    if (Each.Key.empty() || !Keys.contains(Each.Key))
      List.push_back(Each);
  Keys.insert(Other.Keys.begin(), Other.Keys.end());
}

std::string Edits::text(Span Range) const {
  return {Context->getSourceManager().getCharacterData(decode(Range.Begin)),
          Range.End - Range.Begin};
}

std::pair<std::string, unsigned> Edits::where(Location At) const {
  const PresumedLoc Presumed =
      Context->getSourceManager().getPresumedLoc(decode(At));
  return {Presumed.getFilename(), Presumed.getLine()};
}

std::string Edits::fileLiteral(const std::string &Given) const {
  llvm::SmallString<128> Path(Given);
  Context->getLangOpts().remapPathPrefix(Path);
  return quoted(Path.str().str());
}

std::string Edits::freshName(std::string Wanted) const {
  while (Context->Idents.find(Wanted) != Context->Idents.end())
    Wanted += "x";
  return Wanted;
}

bool Edits::isCxx() const { return Context->getLangOpts().CPlusPlus; }

bool Edits::isC89() const {
  return !Context->getLangOpts().C99 && !Context->getLangOpts().CPlusPlus;
}

/// Goes between the declaration that holds \p First and whatever precedes it.
Edits::Edit Edits::prelude(Location First, const std::string &Text) const {
  const SourceManager &SM = Context->getSourceManager();
  const auto [File, Offset] = SM.getDecomposedLoc(decode(First));
  unsigned Limit = Offset;
  for (const Decl *D : Context->getTranslationUnitDecl()->decls()) {
    const auto [BeginFile, Begin] =
        SM.getDecomposedExpansionLoc(D->getBeginLoc());
    if (BeginFile == File && Begin < Limit &&
        SM.getDecomposedExpansionLoc(D->getEndLoc()).second >= Offset)
      Limit = Begin;
  }
  const StringRef Source = SM.getBufferData(File);
  Lexer Raw(SM.getLocForStartOfFile(File), Context->getLangOpts(),
            Source.begin(), Source.begin(), Source.end());
  size_t Boundary = lineStart(Source, 0);
  bool InDirective = false, InPragma = false;
  for (Token Next;
       Raw.LexFromRawLexer(Next),
       Next.isNot(tok::eof) && SM.getFileOffset(Next.getLocation()) < Limit;) {
    if (Next.isAtStartOfLine()) {
      InDirective = Next.is(tok::hash);
      // Such a pragma may belong to the declaration.
      const StringRef Rest =
          Source.substr(SM.getFileOffset(Next.getEndLoc())).ltrim();
      InPragma = InDirective && Rest.starts_with("pragma") &&
                 !Rest.split('\n').first.contains("once");
    }
    if (!InPragma && (InDirective || Next.isOneOf(tok::semi, tok::r_brace)))
      Boundary = pastLine(Source, SM.getFileOffset(Next.getEndLoc()));
  }
  const Location At = First - Offset + static_cast<Location>(Boundary);
  if (KeepLines && llvm::count(Text, '\n') == 1 &&
      lineStart(Source, Boundary) == Boundary &&
      Source.substr(Boundary).split('\n').first.trim().empty())
    return {At,
            Edit::Rank::Below,
            StringRef(Text).rtrim().str(),
            0,
            "",
            /*Shifts=*/false};
  return {At, Edit::Rank::Below, Text};
}

std::string Edits::applyTo(Span Range, const std::vector<Edit> &Sorted) const {
  const SourceManager &SM = Context->getSourceManager();
  const auto [File, FirstOffset] = SM.getDecomposedLoc(decode(Range.Begin));
  const Location Start = Range.Begin - FirstOffset;
  const StringRef Newline = SM.getBufferData(File).detectEOL(),
                  Source = SM.getBufferData(File).take_front(Range.End - Start);
  size_t Done = FirstOffset;
  std::string Out;
  const auto Append = [&](StringRef New) {
    for (const char Letter : New)
      if (Letter != '\r')
        Out += Letter == '\n' ? Newline : StringRef(&Letter, 1);
  };

  std::multimap<size_t, int> Levels;
  for (auto Each = Sorted.begin(); Each != Sorted.end(); ++Each) {
    const size_t Offset = std::clamp(Each->At, Range.Begin, Range.End) - Start,
                 Column = Offset - lineStart(Source, Offset);
    // Text that has moved elsewhere takes no edits with it.
    if (Offset < Done)
      continue;
    Out += Source.slice(Done, Offset);
    Done = Offset + Each->Length;
    if (!Each->Shifts) {
      Append(
          Each->Text +
          std::string(Source.substr(Offset, Each->Length).count('\n'), '\n'));
      continue;
    }
    if (Each->Nests < 0)
      Levels.emplace(Out.size(), -1);
    Append((Column > 0 && !StringRef(Out).ends_with(Newline) ? "\n" : "") +
           Each->Text);
    if (Each->Nests > 0)
      Levels.emplace(Out.size(), 1);
    if (const auto Next = Each + 1;
        Next == Sorted.end() || Next->At != Each->At || !Next->Shifts)
      Append("#line " + std::to_string(where(Each->At).second) + "\n" +
             std::string(Column, ' '));
  }
  return withLevels(Out + Source.substr(Done).str(), Levels);
}

std::string Edits::excerpt(Span Range) const {
  std::multimap<std::pair<Location, Edit::Rank>, Edit> Ordered;
  for (const Edit &Each : List)
    Ordered.insert({{Each.At, Each.Order}, Each});
  const auto Sorted = llvm::make_second_range(Ordered);
  return "#line " + std::to_string(where(Range.Begin).second) + "\n" +
         applyTo(Range, {Sorted.begin(), Sorted.end()});
}

std::vector<RewrittenFile> Edits::apply(const std::string &Prelude,
                                        bool NameOriginal) const {
  const SourceManager &SM = Context->getSourceManager();
  std::map<FileID, std::multimap<std::pair<Location, Edit::Rank>, Edit>> ByFile;
  for (const Edit &Each : List)
    ByFile[SM.getFileID(decode(Each.At))].insert({{Each.At, Each.Order}, Each});
  std::vector<RewrittenFile> Files;
  for (const auto &[File, Ordered] : ByFile) {
    std::vector<Edit> Sorted = {prelude(Ordered.begin()->second.At, Prelude)};
    std::string StartUp, Declarations;
    for (const Edit &Each : llvm::make_second_range(Ordered)) {
      if (Each.Order == Edit::Rank::StartUp)
        StartUp += Each.Text;
      else if (Each.Order == Edit::Rank::FileScope)
        Declarations += Each.Text;
      else
        Sorted.push_back(Each);
    }
    if (!Declarations.empty()) {
      Sorted.front().Text = Prelude + Declarations;
      Sorted.front().Shifts = true;
    }
    // At the end of a file the constructor moves no line, but there it may be
    // outside the include guard.
    const bool AtEnd = !Sorted.front().Shifts;
    if (!StartUp.empty() && !AtEnd)
      Sorted.front().Text += constructor(StartUp);
    const StringRef Source = SM.getBufferData(File);
    const Location Start = encode(SM.getLocForStartOfFile(File));
    std::string Text = Source.take_front(lineStart(Source, 0)).str();
    const Span Rest{Start + static_cast<Location>(Text.size()),
                    Start + static_cast<Location>(Source.size())};
    if (NameOriginal)
      Text +=
          "#line 1 " + quoted(where(Start).first) + Source.detectEOL().str();
    Files.push_back({SM.getBufferName(decode(Start)).str(),
                     Text + applyTo(Rest, Sorted), File == SM.getMainFileID()});
    if (!StartUp.empty() && AtEnd && Files.back().IsMain)
      Files.back().Text += "\n" + constructor(StartUp);
  }
  return Files;
}

} // namespace shingle::compiler
