/// \file
/// Splits a directive into tokens for the parser of clauses.
#include "Directives.h"
#include "SourceLines.h"
#include "Tree.h"

#include "Support/Units.h"

#include <cctype>

namespace shingle::compiler::fortran {
namespace {

constexpr std::string_view Sentinel = "$shingle";

bool isInWord(unsigned char Letter) {
  return std::isalnum(Letter) || Letter == '_' || Letter == '.' ||
         Letter >= 0x80;
}

std::vector<PragmaToken> tokensOf(const DirectiveText &Read) {
  std::vector<PragmaToken> Tokens;
  const std::string Words = lowercase(Read.Words);
  for (size_t At = 0;
       (At = Words.find_first_not_of(Blanks, At)) != std::string::npos;) {
    const size_t Begin = At++;
    while (isInWord(Words[Begin]) && At < Words.size() && isInWord(Words[At]))
      ++At;
    std::string Word = Words.substr(Begin, At - Begin);
    // A number's kind does not change its value.
    if (std::isdigit(static_cast<unsigned char>(Word[0])))
      Word = Word.substr(0, Word.find('_'));
    Tokens.push_back({std::move(Word), Read.Places[Begin]});
  }
  return Tokens;
}

/// Lets a named constant stand for the number of `tile` or `depth`.
void evaluateConstants(std::vector<PragmaToken> &Tokens, const Scope &In) {
  int Depth = 0;
  for (size_t I = 1; I + 1 < Tokens.size(); ++I) {
    Depth += (Tokens[I].Text == "(") - (Tokens[I].Text == ")");
    const std::string &Clause = Tokens[I - 1].Text;
    std::string &Operand = Tokens[I + 1].Text;
    if (Depth != 1 || Tokens[I].Text != "(" || Operand == "whole" ||
        (Clause != "tile" && Clause != "depth"))
      continue;
    if (const Symbol *Named = lookUp(&In, Operand);
        Named && Named->Is == Symbol::Kind::Constant && Named->Value &&
        Named->Value->Constant)
      Operand = std::to_string(*Named->Value->Constant);
  }
}

class Search {
public:
  explicit Search(const Program &Source) : Text(Source.Text) {
    for (const Statement &Each : Source.AllStatements)
      if (Each.Head.Begin &&
          !(Each.Parent && Each.Parent->Head.Begin == Each.Head.Begin))
        ByStart.emplace(startOf(Each.Head), &Each);
  }

  Directives run() && {
    for (const SourceFile &File : Text.files())
      for (Location Line = File.Start; Line < endOfFile(Text, File.Start);)
        Line = nextLine(Text, examine(Line));
    std::ranges::sort(Found.Marks, [&](const Mark &Left, const Mark &Right) {
      return Text.isBefore(Left.At, Right.At);
    });
    return std::move(Found);
  }

private:
  /// Gives a place on the last line that it has read.
  Location examine(Location Line) {
    if (const auto After = afterSentinel(Text, Line, Sentinel)) {
      const DirectiveText Read = readDirective(Text, Line, Sentinel);
      parse(Read, *After);
      return Read.Whole.End;
    }
    const std::string_view Code = Text.text(Text.lineOf(Line));
    if (const size_t Comment = commentStart(Code);
        Comment != std::string_view::npos && !isCommentLine(Text, Line) &&
        lowercase(Code.substr(Comment + 1, Sentinel.size())) == Sentinel)
      fail(Line + Comment, "it must have its line to itself");
    return Line;
  }

  void fail(Location At, const std::string &Message) {
    Found.Errors.push_back(
        {Diagnostic::Kind::Error, At, "malformed '!$shingle': " + Message});
  }

  void parse(const DirectiveText &Read, Location After) {
    if (Read.Words.starts_with('&'))
      return fail(After, Text.Form.Fixed
                             ? "there is no directive for this line to continue"
                             : "this line continues a directive, but the one "
                               "before it does not end in '&'");
    if (Read.Words.find_first_not_of(Blanks) == 0)
      return fail(After, "expected a blank after '!$shingle'");
    const Location End = Read.Places.empty() ? After : Read.Places.back();
    if (Read.IsCutOff)
      return fail(End + 1, "it ends in '&', but no line that begins with "
                           "'!$shingle' follows");

    auto Place = statementAfter(Read.Whole);
    std::vector<PragmaToken> Tokens = tokensOf(Read);
    if (Place)
      evaluateConstants(Tokens, *(*Place)->In);
    auto Parsed = parseClauses(Tokens, End, PragmaSyntax::Fortran);
    if (const auto *Error = std::get_if<PragmaError>(&Parsed))
      return fail(Error->At, Error->Message);
    // Of two directives on one statement, the second has none.
    if (Place && !Taken.insert(*Place).second)
      Place = noStatement(Read.Whole);
    Found.Marks.push_back(
        {Read.Whole.Begin, Read.Whole, std::get<Clauses>(std::move(Parsed))});
    Found.Places.emplace(Read.Whole.Begin, std::move(Place));
  }

  static Refusal noStatement(Span Directive) {
    return {Reason::NoLoop, Directive.Begin, "no statement follows the pragma",
            "put it right above a loop or an MPI call"};
  }

  OrRefusal<const Statement *> statementAfter(Span Directive) const {
    const auto Next = ByStart.lower_bound(Directive.End);
    const Location End = endOfFile(Text, Directive.End),
                   Start =
                       Next == ByStart.end() ? End : std::min(Next->first, End);
    Location Line = nextLine(Text, Directive.End);
    while (Line < Start && nextLine(Text, Line) <= Start &&
           isCommentLine(Text, Line))
      Line = nextLine(Text, Line);
    for (const SourceFile &File : Text.files())
      if (File.IncludedAt && Text.lineOf(File.IncludedAt).Begin == Line)
        return Refusal{Reason::Unsupported, Line,
                       "the statement is in an included file, which is never "
                       "edited",
                       "write it out here"};
    if (Start == End || Text.lineOf(Start).Begin != Line ||
        Text.text({Line, Start}).find(';') != std::string_view::npos)
      return noStatement(Directive);
    const Statement *Marked = Next->second;
    if (const auto *Branch = as<If>(Marked); Branch && Branch->IsElseIf)
      return noStatement(Directive);
    // A loop's own directive goes with it, though it stands above ours.
    const auto *Threads = as<OpenMp>(Marked->Parent);
    return Threads && as<Do>(Marked) && isOnLoop(*Threads) ? Marked->Parent
                                                           : Marked;
  }

  const Sources &Text;
  std::map<Location, const Statement *> ByStart;
  std::set<const Statement *> Taken;
  Directives Found;
};

} // namespace

Directives findDirectives(const Program &Source) {
  return Search(Source).run();
}

} // namespace shingle::compiler::fortran
