/// \file
/// A lexer that knows just enough of C and C++ to tell code from comments and
/// literals.
#include "Compiler/Command/Scan.h"

#include "Compiler/Command/FortranScan.h"
#include "Support/Units.h"

#include <algorithm>

namespace shingle::compiler {
namespace {

constexpr std::string_view PragmaName = "shingle";

/// Any letter case counts, so that the compiler gets to comment on it.
bool isPragmaName(std::string_view Word) {
  return Word.size() == PragmaName.size() && lowercase(Word) == PragmaName;
}

class Scanner {
public:
  explicit Scanner(std::string_view Text,
                   std::vector<std::string_view> *Tokens = nullptr)
      : Text(Text), Tokens(Tokens) {}

  Scan run() && {
    bool AfterHash = false;
    for (skipSpace(); At < Text.size(); skipSpace()) {
      const size_t Begin = At;
      char First = peek();
      if (isDigit(First))
        skipNumber();
      else if (isWordLetter(First))
        readWord(AfterHash);
      else if (First == '"' || First == '\'')
        readLiteral(First);
      else
        ++At;
      AfterHash = First == '#';
      if (Tokens)
        Tokens->push_back(Text.substr(Begin, At - Begin));
    }
    return std::move(Result);
  }

private:
  char peek(size_t Ahead = 0) const {
    return At + Ahead < Text.size() ? Text[At + Ahead] : '\0';
  }

  void skipPast(std::string_view End) {
    At = std::min(Text.find(End, At), Text.size()) + End.size();
  }

  void skipLineComment() {
    auto IsContinued = [&] {
      std::string_view Line = Text.substr(0, At);
      return Line.ends_with("\\\n") || Line.ends_with("\\\r\n");
    };
    do
      skipPast("\n");
    while (At < Text.size() && IsContinued());
  }

  /// Skips comments and the backslashes of continued lines too.
  void skipSpace() {
    while (At < Text.size()) {
      char Next = Text[At];
      if (Next == ' ' || (Next >= '\t' && Next <= '\r') || Next == '\\') {
        ++At;
      } else if (Next == '/' && peek(1) == '/') {
        skipLineComment();
      } else if (Next == '/' && peek(1) == '*') {
        At += 2;
        skipPast("*/");
      } else {
        return;
      }
    }
  }

  void skipNumber() {
    while (isWordLetter(peek()) || (peek() == '\'' && isWordLetter(peek(1))))
      ++At;
  }

  /// A literal that is not closed, as in the text of an #error, ends with its
  /// line.
  void readLiteral(char Quote) {
    size_t Begin = ++At;
    while (At < Text.size() && peek() != Quote && peek() != '\n')
      At += peek() != '\\' ? 1 : peek(1) == '\r' ? 3 : 2;
    std::string_view Content = trim(Text.substr(Begin, At - Begin));
    Result.Marked |=
        isPragmaName(Content.substr(0, Content.find_first_of(" \t\\")));
    ++At;
  }

  void skipRawString() {
    size_t Open = Text.find_first_of("(\n", At);
    if (Open != std::string_view::npos && Text[Open] == '(')
      skipPast(")" + std::string(Text.substr(At + 1, Open - At - 1)) + '"');
  }

  void readWord(bool AfterHash) {
    size_t Begin = At;
    while (isWordLetter(peek()))
      ++At;
    std::string_view Word = Text.substr(Begin, At - Begin);
    if (peek() == '"' && (Word == "R" || Word == "LR" || Word == "uR" ||
                          Word == "UR" || Word == "u8R")) {
      skipRawString();
    } else if (AfterHash && (Word == "include" || Word == "import")) {
      Result.HasComputedInclude |= !readHeaderName();
    } else if (AfterHash && Word == "include_next") {
      Result.HasComputedInclude = true;
    } else if (Word == "__has_include") {
      skipSpace();
      if (peek() == '(') {
        ++At;
        readHeaderName();
      }
    } else {
      Result.Marked |= isPragmaName(Word);
    }
  }

  bool readHeaderName() {
    skipSpace();
    bool Angled = peek() == '<';
    if (!Angled && peek() != '"')
      return false;
    size_t Close = Text.find_first_of(Angled ? ">\n" : "\"\n", At + 1);
    if (Close == std::string_view::npos || Text[Close] == '\n')
      return false;
    Result.Includes.push_back({std::string(Text.substr(At + 1, Close - At - 1)),
                               Angled, At, Close + 1 - At});
    At = Close + 1;
    return true;
  }

  std::string_view Text;
  std::vector<std::string_view> *Tokens;
  size_t At = 0;
  Scan Result;
};

} // namespace

Scan scan(std::string_view Text, Syntax Form) {
  return Form == Syntax::C ? Scanner(Text).run() : scanFortran(Text, Form);
}

std::vector<std::string_view> tokenize(std::string_view Text) {
  std::vector<std::string_view> Tokens;
  Scanner(Text, &Tokens).run();
  return Tokens;
}

} // namespace shingle::compiler
