/// \file
/// A line is broken at a blank if it can be, else after a bracket or a comma,
/// and else anywhere.
#include "Folding.h"
#include "SourceLines.h"

#include <algorithm>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace shingle::compiler::fortran {
namespace {

/// Fixed form keeps these columns for a label and the continuation mark.
constexpr size_t Margin = 6;
constexpr size_t MaxIndent = 24, Hanging = 4;

/// No wider than reads well, nor than the usual limit of the form.
size_t widthOf(SourceForm Form) {
  const size_t Usual = Form.Fixed ? 72 : 100;
  return Form.Columns ? std::min<size_t>(Form.Columns, Usual) : Usual;
}

/// For each character of \p Code, how many brackets would be open if a line
/// ended ahead of it. Nothing if a string would be.
using Depths = std::vector<std::optional<int>>;
Depths depthsOf(std::string_view Code) {
  Depths All;
  char Quote = 0;
  int Depth = 0;
  for (const char Letter : Code) {
    All.push_back(Quote ? std::nullopt : std::optional(Depth));
    if (Quote ? Letter == Quote : Letter == '\'' || Letter == '"')
      Quote = Quote ? '\0' : Letter;
    else if (!Quote)
      Depth += (Letter == '(') - (Letter == ')');
  }
  return All;
}

/// The best place in (From, Last] between two tokens, or 0.
size_t breakBetween(std::string_view Code, const Depths &Open, size_t From,
                    size_t Last) {
  size_t Best = 0;
  // In turn: it fills a third of the line, is at a blank, is in few brackets,
  // follows a comma, and is late.
  const auto Merit = [&](size_t At) {
    return std::tuple(3 * (At - From) > Last - From, Code[At] == ' ',
                      -*Open[At], Code[At - 1] == ',', At);
  };
  for (size_t At = From + 1; At <= Last; ++At)
    if (Open[At] &&
        (Code[At] == ' ' || Code[At - 1] == ',' ||
         (Code[At - 1] == '(' && Code[At] != '/')) &&
        (!Best || Merit(At) > Merit(Best)))
      Best = At;
  return Best;
}

/// The first line begins with \p First. Others begin with \p Sentinel, which is
/// empty for a statement.
Lines breakUp(std::string_view Code, std::string First,
              const std::string &Sentinel, size_t Indent, SourceForm Form) {
  const Depths Open = depthsOf(Code);
  const std::string Marked = Form.Fixed
                                 ? fmt::format("{:5}&", Sentinel)
                                 : std::string(Indent, ' ') + Sentinel + "&",
                    Plain = Form.Fixed || !Sentinel.empty() ? Marked + " " : "";
  const size_t Width = widthOf(Form);
  Lines Text = {std::move(First)};
  for (size_t From = 0;;) {
    std::string &Line = Text.back();
    const size_t Room = Width - Line.size();
    const size_t At = Code.size() - From <= Room
                          ? 0
                          : breakBetween(Code, Open, From,
                                         From + Room - (Form.Fixed ? 0 : 2));
    // A string in fixed form goes on to the compiler's last column.
    const size_t Full = !Form.Fixed    ? Room - 1
                        : Form.Columns ? Form.Columns - Line.size()
                                       : std::string_view::npos;
    if (At) {
      Line.append(Code.substr(From, At - From)).append(Form.Fixed ? "" : " &");
      From = Code.find_first_not_of(' ', At);
      Text.push_back(fmt::format("{:{}}", Plain, Indent + Hanging));
    } else if (Code.size() - From > std::max(Room, Full)) {
      Line.append(Code.substr(From, Full)).append(Form.Fixed ? "" : "&");
      From += Full;
      Text.push_back(Marked);
    } else {
      Line += Code.substr(From);
      return Text;
    }
  }
}

} // namespace

Lines fold(std::string_view Line, unsigned Indent, SourceForm Form) {
  const size_t Own = Line.find_first_not_of(' ');
  if (Own == std::string_view::npos)
    return {""};
  Line.remove_prefix(Own);
  const size_t Column = std::min(
      std::max<size_t>(Indent, Form.Fixed ? Margin : 0) + Own, MaxIndent);
  const std::string Pad(Column, ' ');
  constexpr std::string_view Threads = "!$omp";
  if (Line.starts_with(Threads))
    return breakUp(Line.substr(Threads.size()),
                   (Form.Fixed ? "" : Pad) + std::string(Threads),
                   std::string(Threads), Column, Form);
  if (Line.starts_with("!GCC$"))
    return {(Form.Fixed ? "" : Pad) + std::string(Line)};
  if (Line.starts_with('!'))
    return {(Pad + std::string(Line)).substr(0, widthOf(Form))};

  const size_t Comment = std::min(commentStart(Line), Line.size());
  const std::string_view Label =
      Line.substr(0, Line.find_first_not_of("0123456789"));
  std::string_view Code = Line.substr(Label.size(), Comment - Label.size());
  Code.remove_prefix(Code.find_first_not_of(' '));
  Code = Code.substr(0, Code.find_last_not_of(' ') + 1);
  std::string First = Label.empty() ? "" : std::string(Label) + " ";
  First.resize(std::max(First.size(), Column), ' ');
  Lines Text = breakUp(Code, std::move(First), "", Column, Form);
  if (Comment < Line.size() &&
      Text.back().size() + Line.size() - Comment < widthOf(Form))
    Text.back().append(" ").append(Line.substr(Comment));
  return Text;
}

std::string quoted(const std::string &Text) {
  // Short enough for any line, so that none is broken within.
  constexpr size_t MaxPiece = 36;
  Lines Pieces;
  bool Open = false;
  for (const char Letter : Text + '\0') {
    const bool Plain =
        static_cast<unsigned char>(Letter) >= ' ' && Letter != '\\';
    if (Open && (!Plain || Pieces.back().size() >=
                               (Letter == '/' ? MaxPiece * 2 / 3 : MaxPiece))) {
      Pieces.back() += '\'';
      Open = false;
    }
    if (!Plain) {
      Pieces.push_back(fmt::format("achar({})", static_cast<int>(Letter)));
      continue;
    }
    if (!std::exchange(Open, true))
      Pieces.emplace_back("'");
    Pieces.back().append(Letter == '\'' ? 2 : 1, Letter);
  }
  return fmt::to_string(fmt::join(Pieces, " // "));
}

} // namespace shingle::compiler::fortran
