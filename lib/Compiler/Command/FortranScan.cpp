/// \file
/// A lexer that knows just enough of both source forms to find statements.
#include "Compiler/Command/FortranScan.h"

#include "Support/Units.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iomanip>
#include <utility>

namespace shingle::compiler {
namespace {

constexpr size_t ContinuationColumn = 5;

bool isQuote(char Letter) { return Letter == '"' || Letter == '\''; }

/// The length of the token that \p Rest starts with. A literal that is not
/// closed ends with its line.
size_t tokenLength(std::string_view Rest) {
  if (isQuote(Rest[0]))
    return std::min(Rest.find(Rest[0], 1), Rest.size() - 1) + 1;
  return std::max<size_t>(1, std::ranges::find_if_not(Rest, isWordLetter) -
                                 Rest.begin());
}

class Splitter {
public:
  Splitter(Syntax Form, const std::function<void(Tokens)> &Visit)
      : Form(Form), Visit(Visit) {}

  void run(std::string_view Text) && {
    if (Text.starts_with("\xEF\xBB\xBF"))
      Text.remove_prefix(3);
    for (size_t Begin = 0, End = 0; Begin < Text.size(); Begin = End + 1) {
      End = std::min(Text.find('\n', Begin), Text.size());
      const std::string_view Line = Text.substr(Begin, End - Begin);
      if (Line.starts_with('#'))
        readPreprocessorLine(Line);
      else if (Form == Syntax::FixedForm)
        readFixedLine(Line);
      else
        readFreeLine(Line);
    }
    finish();
  }

private:
  void finish() {
    const std::vector<std::string_view> Done = std::exchange(Statement, {});
    const bool HasLabel = !Done.empty() && isDigit(Done[0][0]);
    if (Done.size() > HasLabel)
      Visit(Tokens(Done).subspan(HasLabel));
  }

  /// It may stand between the lines of a statement.
  void readPreprocessorLine(std::string_view Line) {
    std::vector<std::string_view> Words;
    for (; !Line.empty(); Line = trim(Line.substr(Words.back().size())))
      Words.push_back(Line.substr(0, tokenLength(Line)));
    Visit(Words);
  }

  void readCode(std::string_view Rest) {
    for (Rest = trim(Rest); !Rest.empty() && Rest[0] != '!';) {
      const std::string_view Token = Rest.substr(0, tokenLength(Rest));
      Rest = trim(Rest.substr(Token.size()));
      Continues = Token == "&";
      if (Token == ";")
        finish();
      else if (!Continues)
        Statement.push_back(Token);
    }
  }

  void readFreeLine(std::string_view Line) {
    // OpenMP compiles such a line.
    if (Line = trim(Line); Line.starts_with("!$ "))
      Line.remove_prefix(2);
    readCode(Line);
    if (!Continues)
      finish();
  }

  void readFixedLine(std::string_view Line) {
    const bool ForOpenMp = Line.size() > 2 && Line.substr(1, 2) == "$ ";
    if (trim(Line).empty() || (!ForOpenMp && Line.find_first_of("cC*!") == 0))
      return;
    const size_t Tab = Line.substr(0, ContinuationColumn + 1).find('\t');
    const size_t Column =
        Tab == std::string_view::npos ? ContinuationColumn : Tab + 1;
    const char Mark = Column < Line.size() ? Line[Column] : ' ';
    const bool IsContinuation = Tab == std::string_view::npos
                                    ? Mark != ' ' && Mark != '0'
                                    : isDigit(Mark);
    if (!ForOpenMp && trim(Line).starts_with('!') &&
        Line.find('!') != ContinuationColumn)
      return;
    // An `include` may start in any column.
    if (lowercase(trim(Line).substr(0, 7)) == "include") {
      finish();
      return readCode(Line);
    }
    if (!IsContinuation)
      finish();
    readCode(Line.substr(std::min(Column + IsContinuation, Line.size())));
  }

  Syntax Form;
  const std::function<void(Tokens)> &Visit;
  std::vector<std::string_view> Statement;
  bool Continues = false;
};

std::string unquoted(std::string_view Literal) {
  return std::string(Literal.substr(1, Literal.size() - 2));
}

void noteInclude(Tokens Line, Scan &Result) {
  if (isQuote(Line[2][0]))
    Result.Includes.push_back({unquoted(Line[2])});
  else if (const auto Close = std::ranges::find(Line, ">");
           Line[2] == "<" && Close != Line.end())
    Result.Includes.push_back({{Line[2].end(), Close->begin()}, true});
  else
    Result.HasComputedInclude = true;
}

void noteStatement(Tokens Words, Scan &Result) {
  if (Words.size() < 2)
    return;
  const std::string First = lowercase(Words[0]);
  if (First == "#" && Words[1] == "include" && Words.size() > 2) {
    noteInclude(Words, Result);
  } else if (First == "include" && isQuote(Words[1][0])) {
    Result.Includes.push_back({unquoted(Words[1])});
  } else if (First == "module" && Words.size() == 2) {
    Result.Modules.push_back(lowercase(Words[1]));
  } else if (First == "submodule" && Words.size() >= 5 && Words[1] == "(") {
    const std::string Ancestor = lowercase(Words[2]);
    Result.Modules.push_back(Ancestor + "@" + lowercase(Words.back()));
    Result.UsedModules.push_back(Ancestor);
    if (Words[3] == ":")
      Result.UsedModules.push_back(Ancestor + "@" + lowercase(Words[4]));
  } else if (First == "use") {
    // As in `use a`, `use :: a` and `use, non_intrinsic :: a`.
    const size_t Name = Words[1] == "," ? 5 : Words[1] == ":" ? 3 : 1;
    if (Name < Words.size() && isWordLetter(Words[Name][0]))
      Result.UsedModules.push_back(lowercase(Words[Name]));
  }
}

} // namespace

void forEachStatement(std::string_view Text, Syntax Form,
                      const std::function<void(Tokens)> &Visit) {
  Splitter(Form, Visit).run(Text);
}

Scan scanFortran(std::string_view Text, Syntax Form) {
  Scan Result;
  for (size_t At = Text.find('$'); At != std::string_view::npos;
       At = Text.find('$', At + 1))
    Result.Marked |= lowercase(Text.substr(At + 1, 7)) == "shingle";
  forEachStatement(Text, Form,
                   [&](Tokens Words) { noteStatement(Words, Result); });
  return Result;
}

std::string originalName(const CompileCommand &Command,
                         const Argument &Source) {
  std::string Hash, Line, Name;
  if (Command.has({"-fpreprocessed"}) &&
      std::filesystem::is_regular_file(Source.Value) &&
      std::ifstream(Source.Value) >> Hash >> Line >> std::quoted(Name) &&
      Hash == "#" && Line == "1")
    return Name;
  return Source.Value;
}

} // namespace shingle::compiler
