/// \file
/// The rules are those of OpenMP's directives, but that either form's way to
/// continue a line also serves in fixed form.
#include "SourceLines.h"

#include "Support/Units.h"

#include <algorithm>

namespace shingle::compiler::fortran {
namespace {

constexpr size_t ContinuationColumn = 5;

/// Where the mark is that makes all of the line of \p At a comment.
std::optional<Location> commentMark(const Sources &Text, Location At) {
  Span Whole = Text.lineOf(At);
  if (Text.text(Whole).starts_with("\xEF\xBB\xBF"))
    Whole.Begin += 3;
  const std::string_view Line = Text.text(Whole);
  if (Text.Form.Fixed && Line.find_first_of("cCdD*") == 0)
    return Whole.Begin;
  const size_t First = Line.find_first_not_of(Blanks);
  if (First == std::string_view::npos || Line[First] != '!' ||
      (Text.Form.Fixed && Line.find_first_not_of(' ') == ContinuationColumn))
    return std::nullopt;
  return Whole.Begin + First;
}

/// The words of a directive's line, which begin at \p From. The compiler reads
/// no directive of ours, so of what is past its last column only a sequence
/// number is dropped.
Span wordsOf(const Sources &Text, Location From) {
  Location End = Text.lineOf(From).End;
  if (const Location Read = readPartOf(Text, From).End;
      Text.Form.Fixed && Read >= From &&
      Text.text({Read, End}).find_first_of(")&") == std::string_view::npos)
    End = Read;
  std::string_view Words = Text.text({From, End});
  Words = Words.substr(0, Words.find('!'));
  return {From,
          static_cast<Location>(From + Words.find_last_not_of(Blanks) + 1)};
}

/// The place after the sentinel on the next line that has it, if only plain
/// comments come first.
std::optional<Location> nextOfKind(const Sources &Text, Location At,
                                   std::string_view Sentinel) {
  for (Location Line = nextLine(Text, At);
       Line < endOfFile(Text, At) && isCommentLine(Text, Line);
       Line = nextLine(Text, Line))
    if (const auto Found = afterSentinel(Text, Line, Sentinel))
      return Found;
  return std::nullopt;
}

} // namespace

Location endOfFile(const Sources &Text, Location At) {
  const SourceFile &File = Text.fileOf(At);
  return File.Start + File.Text.size();
}

Location nextLine(const Sources &Text, Location At) {
  const Location End = endOfFile(Text, At);
  const size_t Break = Text.text({At, End}).find('\n');
  return Break == std::string_view::npos ? End : At + Break + 1;
}

Span readPartOf(const Sources &Text, Location At) {
  Span Line = Text.lineOf(At);
  if (!Text.Form.Columns)
    return Line;
  // A tab among the first columns of fixed form stands for all six.
  const size_t Tab =
      Text.Form.Fixed
          ? Text.text(Line).substr(0, ContinuationColumn + 1).find('\t')
          : std::string_view::npos;
  Line.End = std::min<Location>(
      Line.End,
      Line.Begin + Text.Form.Columns -
          (Tab == std::string_view::npos ? 0 : ContinuationColumn - Tab));
  return Line;
}

bool isCommentLine(const Sources &Text, Location At) {
  const std::string_view Line = Text.text(readPartOf(Text, At));
  return Line.find_first_not_of(" \t\f") == std::string_view::npos ||
         Line.starts_with('#') || commentMark(Text, At);
}

size_t commentStart(std::string_view Line) {
  char Quote = 0;
  for (size_t I = 0; I < Line.size(); ++I) {
    if (Quote)
      Quote = Line[I] == Quote ? '\0' : Quote;
    else if (Line[I] == '\'' || Line[I] == '"')
      Quote = Line[I];
    else if (Line[I] == '!')
      return I;
  }
  return std::string_view::npos;
}

std::optional<Location> afterSentinel(const Sources &Text, Location At,
                                      std::string_view Sentinel) {
  const auto Mark = commentMark(Text, At);
  if (!Mark || lowercase(Text.text({*Mark + 1, Text.lineOf(At).End})
                             .substr(0, Sentinel.size())) != Sentinel)
    return std::nullopt;
  return *Mark + 1 + Sentinel.size();
}

DirectiveText readDirective(const Sources &Text, Location At,
                            std::string_view Sentinel) {
  DirectiveText Read{{*commentMark(Text, At), 0}};
  for (Location From = *afterSentinel(Text, At, Sentinel);;) {
    Span Words = wordsOf(Text, From);
    const bool Asks = Text.text(Words).ends_with('&');
    Words.End -= Asks;
    Read.Words += Text.text(Words);
    for (Location Each = Words.Begin; Each < Words.End; ++Each)
      Read.Places.push_back(Each);
    Read.Whole.End = Text.lineOf(From).End;

    const auto Next = nextOfKind(Text, From, Sentinel);
    const std::string_view After =
        Next ? Text.text(wordsOf(Text, *Next)) : std::string_view();
    const bool Marked = Text.Form.Fixed && After.find_first_not_of(" \t0") == 0;
    if (!Next || !(Asks || Marked)) {
      Read.IsCutOff = Asks;
      return Read;
    }
    const size_t First = Marked ? 0 : After.find_first_not_of(Blanks);
    const bool Joins =
        Marked || (First != std::string_view::npos && After[First] == '&');
    From = *Next + (Joins ? First + 1 : 0);
    // Fixed form pads a short line with blanks.
    if (Text.Form.Fixed && !Asks &&
        Words.End - Text.lineOf(Words.Begin).Begin != Text.Form.Columns) {
      Read.Words += ' ';
      Read.Places.push_back(Words.End);
    }
  }
}

} // namespace shingle::compiler::fortran
