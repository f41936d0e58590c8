/// \file
/// A recursive-descent parser for the pragma. The first error sticks, and ends
/// the input.
#include "shingle/Model/Pragma.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <map>
#include <set>

namespace shingle {
namespace {

constexpr size_t MaxTokens = 1024;
constexpr int64_t MaxTile = int64_t{1} << 30, MaxDepth = 1024;

std::string lowerCase(std::string Text) {
  for (char &Letter : Text)
    Letter =
        static_cast<char>(std::tolower(static_cast<unsigned char>(Letter)));
  return Text;
}

bool startsWithDigit(const std::string &Text) {
  return !Text.empty() && std::isdigit(static_cast<unsigned char>(Text[0]));
}

bool isIdentifier(const std::string &Text) {
  return !Text.empty() && !startsWithDigit(Text) &&
         std::ranges::all_of(Text, [](unsigned char Letter) {
           return std::isalnum(Letter) || Letter == '_' || Letter >= 0x80;
         });
}

class Parser {
public:
  Parser(const std::vector<PragmaToken> &Tokens, Location End)
      : Tokens(Tokens), End{"", End} {}

  std::variant<Clauses, PragmaError> parse() {
    if (Tokens.size() > MaxTokens)
      fail("the pragma has more than " + std::to_string(MaxTokens) + " tokens");
    if (lowerCase(peek().Text) != "overlap")
      expected("'overlap' after '#pragma shingle'");
    take();
    while (!peek().Text.empty())
      if (!accept(","))
        clause();
    if (Error)
      return *Error;
    return Result;
  }

private:
  const PragmaToken &peek() const {
    return Error || Next >= Tokens.size() ? End : Tokens[Next];
  }

  PragmaToken take() {
    PragmaToken Token = peek();
    ++Next;
    return Token;
  }

  bool accept(const char *Text) {
    const bool Found = peek().Text == Text;
    Next += Found;
    return Found;
  }

  void fail(std::string Message) {
    if (!Error)
      Error = {peek().At, std::move(Message)};
  }

  void expected(const std::string &What) {
    fail("expected " + What +
         (peek().Text.empty() ? "" : ", not '" + peek().Text + "'"));
  }

  void require(const char *Text) {
    if (!accept(Text))
      expected("'" + std::string(Text) + "' in the '" + Clause + "' clause");
  }

  void clause() {
    static const std::set<std::string> Known = {
        "name", "tile", "depth", "writes", "reads", "match", "order"};
    Clause = lowerCase(peek().Text);
    if (!Known.contains(Clause))
      fail("unknown clause '" + peek().Text +
           "'; the clauses are name, tile, depth, writes, reads, match and "
           "order");
    else if (!Seen.insert(Clause).second)
      fail("the '" + Clause + "' clause is given twice");
    take();
    require("(");
    if (Clause == "name")
      Result.Name = identifier().Text;
    else if (Clause == "match")
      Result.Match = identifier().Text;
    else if (Clause == "tile")
      Result.Tile =
          keyword("whole")
              ? Clauses::Whole
              : number(MaxTile,
                       "a size from 1 to 1G, such as 4096 or 64K, or 'whole'");
    else if (Clause == "depth")
      Result.Depth =
          static_cast<int>(number(MaxDepth, "a number from 1 to 1024"));
    else if (Clause == "writes")
      Result.Writes = sections();
    else if (Clause == "reads")
      Result.Reads = sections();
    else if (keyword("any"))
      Result.AnyOrder = true;
    else
      expected("'any' in the 'order' clause");
    require(")");
  }

  bool keyword(const char *Word) {
    const bool Found = lowerCase(peek().Text) == Word;
    Next += Found;
    return Found;
  }

  PragmaToken identifier() {
    if (!isIdentifier(peek().Text))
      expected("a name in the '" + Clause + "' clause");
    return take();
  }

  int64_t number(int64_t Most, const std::string &What) {
    static const std::map<std::string, int> Shifts = {
        {"", 0},    {"b", 0},    {"k", 10}, {"kb", 10}, {"kib", 10}, {"m", 20},
        {"mb", 20}, {"mib", 20}, {"g", 30}, {"gb", 30}, {"gib", 30}};
    const std::string Text = lowerCase(peek().Text);
    int64_t Value = 0;
    const char *Rest =
        std::from_chars(Text.data(), Text.data() + Text.size(), Value).ptr;
    const auto Shift = Shifts.find(Rest);
    if (Shift == Shifts.end() || Value < 1 || Value > Most >> Shift->second) {
      expected(What + " in the '" + Clause + "' clause");
      return 0;
    }
    take();
    return Value << Shift->second;
  }

  std::vector<Section> sections() {
    std::vector<Section> List;
    if (peek().Text == ")")
      return List;
    do {
      Section Next{{}, {}};
      Next.Base = postfix(&Next.Ranges);
      List.push_back(std::move(Next));
    } while (accept(","));
    return List;
  }

  ClauseExpr binary(int Level = 0) {
    static const std::set<std::string> Operators[] = {{"+", "-"},
                                                      {"*", "/", "%"}};
    if (Level == std::ssize(Operators))
      return postfix(nullptr);
    ClauseExpr Left = binary(Level + 1);
    while (Operators[Level].contains(peek().Text)) {
      const PragmaToken Operator = take();
      Left = {ClauseExpr::Kind::Binary,
              Operator,
              {std::move(Left), binary(Level + 1)}};
    }
    return Left;
  }

  ClauseExpr literal(const char *Digits) const {
    return {ClauseExpr::Kind::Number, {Digits, peek().At}};
  }

  ClauseExpr primary() {
    if (accept("(")) {
      ClauseExpr Inner = binary();
      require(")");
      return Inner;
    }
    if (peek().Text == "-")
      return {
          ClauseExpr::Kind::Binary, take(), {literal("0"), postfix(nullptr)}};
    if (startsWithDigit(peek().Text))
      return {ClauseExpr::Kind::Number, take()};
    return {ClauseExpr::Kind::Name, identifier()};
  }

  /// Ranges are allowed only where there is somewhere to put them.
  ClauseExpr postfix(std::vector<Section::Range> *Ranges) {
    using enum ClauseExpr::Kind;
    ClauseExpr Base = primary();
    while (true) {
      const PragmaToken Token = peek();
      const bool InRanges = Ranges && !Ranges->empty();
      if (accept("[")) {
        ClauseExpr First =
            Ranges && peek().Text == ":" ? literal("0") : binary();
        if (Ranges && accept(":"))
          Ranges->push_back({std::move(First), binary()});
        else if (InRanges)
          Ranges->push_back({std::move(First), literal("1")});
        else
          Base = {Subscript, Token, {std::move(Base), std::move(First)}};
        require("]");
      } else if (!InRanges && (accept(".") || accept("->"))) {
        if (Token.Text == "->")
          Base = {Subscript, Token, {std::move(Base), literal("0")}};
        Base = {Member, identifier(), {std::move(Base)}};
        if (accept("(")) {
          Base.Form = Method;
          require(")");
        }
      } else {
        return Base;
      }
    }
  }

  const std::vector<PragmaToken> &Tokens;
  const PragmaToken End;
  size_t Next = 0;
  std::string Clause;
  std::set<std::string> Seen;
  Clauses Result;
  std::optional<PragmaError> Error;
};

} // namespace

std::variant<Clauses, PragmaError>
parseClauses(const std::vector<PragmaToken> &Tokens, Location End) {
  return Parser(Tokens, End).parse();
}

} // namespace shingle
