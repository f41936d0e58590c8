/// \file
/// A recursive-descent parser for the pragma. The first error sticks, and ends
/// the input.
#include "Compiler/IR/Pragma.h"

#include "Support/Units.h"

#include <algorithm>
#include <cctype>
#include <set>

namespace shingle::compiler {
namespace {

constexpr size_t MaxTokens = 1024;
constexpr int64_t MaxTile = int64_t{1} << 30, MaxDepth = 1024;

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
  Parser(const std::vector<PragmaToken> &Tokens, Location End,
         PragmaSyntax Syntax)
      : Tokens(Tokens), End{"", End},
        InFortran(Syntax == PragmaSyntax::Fortran) {}

  std::variant<Clauses, PragmaError> parse() {
    if (Tokens.size() > MaxTokens)
      fail("the pragma has more than " + std::to_string(MaxTokens) + " tokens");
    if (lowercase(peek().Text) != "overlap")
      expected(InFortran ? "'overlap' after '!$shingle'"
                         : "'overlap' after '#pragma shingle'");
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
    static const std::set<std::string> Known = {"name",   "tile",  "depth",
                                                "writes", "reads", "private",
                                                "bounds", "match", "order"};
    Clause = lowercase(peek().Text);
    if (!Known.contains(Clause))
      fail("unknown clause '" + peek().Text +
           "'; the clauses are name, tile, depth, writes, reads, private, "
           "bounds, match and order");
    else if (!Seen.insert(Clause).second)
      fail("the '" + Clause + "' clause is given twice");
    take();
    require("(");
    if (Clause == "name")
      Result.Name = identifier().Text;
    else if (Clause == "match")
      Result.Match = identifier().Text;
    else if (Clause == "tile" && keyword("whole"))
      Result.Whole = true;
    else if (Clause == "tile")
      Result.Tile = number(
          MaxTile, "a size from 1 to 1G, such as 4096 or 64K, or 'whole'");
    else if (Clause == "depth")
      Result.Depth =
          static_cast<int>(number(MaxDepth, "a number from 1 to 1024"));
    else if (Clause == "writes")
      Result.Writes = sections();
    else if (Clause == "reads")
      Result.Reads = sections();
    else if (Clause == "private")
      Result.Private = sections();
    else if (Clause == "bounds")
      Result.Bounds = sections();
    else if (keyword("any"))
      Result.AnyOrder = true;
    else
      expected("'any' in the 'order' clause");
    require(")");
  }

  bool keyword(const char *Word) {
    const bool Found = lowercase(peek().Text) == Word;
    Next += Found;
    return Found;
  }

  PragmaToken identifier() {
    if (!isIdentifier(peek().Text))
      expected("a name in the '" + Clause + "' clause");
    return take();
  }

  int64_t number(int64_t Most, const std::string &What) {
    const auto Value = parseSize(peek().Text);
    if (!Value || *Value < 1 || *Value > Most) {
      expected(What + " in the '" + Clause + "' clause");
      return 0;
    }
    take();
    return *Value;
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

  /// Such as `grid%u(1:n, j)`.
  ClauseExpr designator() {
    using enum ClauseExpr::Kind;
    ClauseExpr Base = primary();
    while (true) {
      const PragmaToken Token = peek();
      if (accept("%")) {
        Base = {Member, identifier(), {std::move(Base)}};
      } else if (accept("(")) {
        Base = {Element, Token, {std::move(Base)}};
        do
          Base.Operands.push_back(subscript());
        while (accept(","));
        require(")");
      } else {
        return Base;
      }
    }
  }

  ClauseExpr subscript() {
    using enum ClauseExpr::Kind;
    const ClauseExpr None{Absent, {"", peek().At}};
    ClauseExpr Lower = peek().Text == ":" ? None : binary();
    const PragmaToken Colon = peek();
    if (!accept(":"))
      return Lower;
    const std::string &After = peek().Text;
    ClauseExpr Upper =
        After == ":" || After == "," || After == ")" ? None : binary();
    return {
        Triplet,
        Colon,
        {std::move(Lower), std::move(Upper), accept(":") ? binary() : None}};
  }

  /// Ranges are allowed only where there is somewhere to put them.
  ClauseExpr postfix(std::vector<Section::Range> *Ranges) {
    using enum ClauseExpr::Kind;
    if (InFortran)
      return designator();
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
  const bool InFortran;
  size_t Next = 0;
  std::string Clause;
  std::set<std::string> Seen;
  Clauses Result;
  std::optional<PragmaError> Error;
};

} // namespace

std::variant<Clauses, PragmaError>
parseClauses(const std::vector<PragmaToken> &Tokens, Location End,
             PragmaSyntax Syntax) {
  return Parser(Tokens, End, Syntax).parse();
}

} // namespace shingle::compiler
