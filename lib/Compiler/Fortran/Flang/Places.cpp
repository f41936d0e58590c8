/// \file
/// Asks Flang for the origin of single characters. It has none for a range
/// whose ends differ in origin.
#include "Compiler/Fortran/Flang/Places.h"

#include "Support/Files.h"

namespace shingle::compiler::fortran {
namespace {

parser::CharBlock trimmed(parser::CharBlock Range) {
  const llvm::StringRef Rest =
      llvm::StringRef(Range.begin(), Range.size()).trim(" \n;");
  return {Rest.data(), Rest.size()};
}

} // namespace

Places::Places(Sources &Text, const parser::AllCookedSources &All,
               const parser::SourceFile &Main, parser::CharBlock Cooked)
    : Text(Text), All(All), Cooked(Cooked) {
  addLines(Main, Text.files().front());
  for (const char &Character : Cooked) {
    if (&Character != Cooked.begin() && (&Character)[-1] != '\n')
      continue;
    const auto Origin = All.GetProvenanceRange({&Character, 1});
    const parser::SourceFile *Read =
        Origin ? All.allSources().GetSourceFile(Origin->start()) : nullptr;
    if (!Read || Lines.count(Read))
      continue;
    // Flang tells only the outermost of nested `include` lines.
    size_t Offset = 0;
    All.allSources().GetSourceFile(Origin->start(), &Offset, /*topLevel=*/true);
    const int Line = Main.GetSourcePosition(Offset).trueLineNumber;
    Text.add(Read->path(), readFile(Read->path()), Lines[&Main].at(Line - 1));
    addLines(*Read, Text.files().back());
  }
}

void Places::addLines(const parser::SourceFile &Read, const SourceFile &File) {
  const llvm::StringRef Mark = "\xEF\xBB\xBF", Whole = File.Text;
  std::vector<Location> &Starts = Lines[&Read];
  Starts.push_back(File.Start + (Whole.starts_with(Mark) ? Mark.size() : 0));
  for (size_t Offset = 0; Offset < Whole.size(); ++Offset)
    if (Whole[Offset] == '\n')
      Starts.push_back(File.Start + Offset + 1);
}

Location Places::at(parser::Provenance Origin) {
  const auto Position = All.allSources().GetSourcePosition(Origin);
  const auto Found =
      Position ? Lines.find(&*Position->sourceFile) : Lines.end();
  if (Found == Lines.end())
    return 0;
  return Found->second.at(Position->trueLineNumber - 1) + Position->column - 1;
}

Location Places::at(const char *Character) {
  if (!Cooked.Contains({Character, 1}))
    return 0;
  const auto Origin = All.GetProvenanceRange({Character, 1});
  return Origin ? at(Origin->start()) : 0;
}

Location Places::at(const parser::Message &Message) {
  const auto Origin = Message.GetProvenanceRange(All);
  return Origin ? at(Origin->start()) : 0;
}

Span Places::span(parser::CharBlock Range) {
  Range = trimmed(Range);
  if (Range.empty())
    return {};
  const Location First = at(Range.begin()), Last = at(Range.end() - 1);
  return First && Last ? Span{First, Last + 1} : Span{};
}

std::string Places::words(parser::CharBlock Range) {
  if (const Span Written = span(Range); Written.Begin)
    if (const auto Words = Text.text(Written); Words.find('\n') == Words.npos)
      return std::string(Words);
  return trimmed(Range).ToString();
}

StatementText Places::statement(parser::CharBlock Range,
                                std::optional<parser::Label> Label) {
  Range = trimmed(Range);
  if (!Label || Range.empty())
    return {span(Range)};
  const llvm::StringRef Rest =
      llvm::StringRef(Range.begin(), Range.size()).ltrim("0123456789 ");
  return {span({Rest.data(), Rest.size()}), static_cast<int>(*Label),
          at(Range.begin())};
}

StatementText Places::directive(parser::CharBlock Word) {
  Word = trimmed(Word);
  Span Whole =
      span({Word.begin(), std::find(Word.begin(), Cooked.end(), '\n')});
  const Span Line = Text.lineOf(Whole.Begin);
  Whole.Begin = Line.Begin + Text.text(Line).find_first_not_of(" \t");
  return {Whole};
}

Location Places::endBeside(Location End, Location Beside) {
  const SourceFile &File = Text.fileOf(End);
  if (!File.IncludedAt || &File == &Text.fileOf(Beside))
    return End;
  return Text.lineOf(File.IncludedAt).End;
}

} // namespace shingle::compiler::fortran
