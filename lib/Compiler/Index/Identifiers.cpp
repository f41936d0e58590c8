/// \file
/// Takes braces after a parenthesised list for the body of a function.
#include "Compiler/Index/Identifiers.h"

#include "Compiler/Command/Scan.h"
#include "Support/Units.h"

#include <algorithm>
#include <span>

namespace shingle::compiler {
namespace {

using Tokens = std::span<const std::string_view>;

bool isWord(std::string_view Token) {
  return std::isalpha(static_cast<unsigned char>(Token[0])) || Token[0] == '_';
}

/// Whether a `(` after \p Word cannot open a function's parameters.
bool isKeyword(std::string_view Word) {
  static const Identifiers::Set Keywords = {
      "alignas", "catch",  "decltype", "for",   "if",   "noexcept", "requires",
      "return",  "sizeof", "switch",   "throw", "void", "while"};
  return Word.starts_with("__") || Keywords.contains(Word);
}

/// Whether the word that \p Rest starts with is called, as `f(` and `f<T>(`
/// are.
bool isCalled(Tokens Rest) {
  size_t Next = 1;
  for (int Open = 0; Next < Rest.size() && (Open > 0 || Rest[Next] == "<") &&
                     Rest[Next] != ";" && Rest[Next] != "(";
       ++Next)
    Open += (Rest[Next] == "<") - (Rest[Next] == ">");
  return Next < Rest.size() && Rest[Next] == "(";
}

bool mayBePragma(std::string_view Token) {
  return Token[0] == '"' ? scan(Token).Marked
                         : Token.size() == 7 && lowercase(Token) == "shingle";
}

class Skimmer {
public:
  explicit Skimmer(std::string_view Text) : Text(Text) {}

  Identifiers run() && {
    const std::vector<std::string_view> Every = tokenize(Text);
    for (Tokens Rest = Every; !Rest.empty();) {
      const size_t Length = Rest[0] == "#" ? directiveLength(Rest) : 1;
      if (Rest[0] == "#")
        readDirective(Rest.subspan(1, Length - 1));
      else
        readCode(Rest);
      Rest = Rest.subspan(Length);
    }
    return std::move(Result);
  }

private:
  size_t offset(std::string_view Token) const {
    return Token.data() - Text.data();
  }

  /// The text up to the token before \p Token.
  std::string_view before(std::string_view Token) const {
    const std::string_view All = Text.substr(0, offset(Token));
    return All.substr(0, All.find_last_not_of(" \t\r\n") + 1);
  }

  bool definesMethod() const {
    const std::string Constructor = std::string(Name) + "::";
    return (!InClass.empty() && InClass.back() && !IsFree) ||
           before(Name).ends_with(Constructor) || before(Name).ends_with('~');
  }

  size_t directiveLength(Tokens Rest) const {
    size_t End = Text.find('\n', offset(Rest[0]));
    while (End != std::string_view::npos &&
           (Text[End - 1] == '\\' || Text.substr(0, End).ends_with("\\\r")))
      End = Text.find('\n', End + 1);
    size_t Length = 1;
    while (Length < Rest.size() && offset(Rest[Length]) < End)
      ++Length;
    return Length;
  }

  /// Notes the token that \p Rest starts with. Returns whether it is a word.
  bool note(Tokens Rest) {
    Result.HidesPragma |= mayBePragma(Rest[0]);
    if (!isWord(Rest[0]))
      return false;
    Result.All.insert(Rest[0]);
    if (isCalled(Rest))
      return true;
    Result.Uncalled.insert(Rest[0]);
    if (before(Rest[0]).ends_with("::"))
      Result.Qualified.insert(Rest[0]);
    return true;
  }

  void readDirective(Tokens Line) {
    if (Line.size() < 2)
      return;
    if (Line[0] == "pragma" && mayBePragma(Line[1]))
      (Body ? InSite : Result.HidesPragma) = true;
    if (Line[0] == "define" && Line.size() == 3)
      Result.Outside.insert(Line[2]);
    Identifiers::Set *Into = nullptr;
    if (Line[0] == "define")
      Into = &Result.Macros[Line[1]];
    else if (Line[0].starts_with("if") || Line[0].starts_with("elif"))
      Into = &Result.Tested;
    for (Line = Line.subspan(1); Into && !Line.empty(); Line = Line.subspan(1))
      if (note(Line))
        Into->insert(Line[0]);
  }

  void readCode(Tokens Rest) {
    const bool IsWord = note(Rest);
    if (Body)
      readBody(Rest[0], IsWord);
    else
      readDeclaration(Rest, IsWord);
  }

  void readBody(std::string_view Token, bool IsWord) {
    if (IsWord)
      Body->insert(Token);
    if (IsWord && InSite)
      Result.AfterPragma.insert(Token);
    Braces += Token == "{";
    // Branches of an #if may each open a brace, so one in the first column
    // ends the function whatever the count. A site ends only by the count.
    const bool Closes = Token == "}" && --Braces == 0;
    if (Closes || (Token == "}" && Text[offset(Token) - 1] == '\n')) {
      Result.HidesPragma |= InSite && !Closes;
      Body = nullptr;
      InSite = false;
    }
  }

  void readDeclaration(Tokens Rest, bool IsWord) {
    const std::string_view Token = Rest[0];
    if (IsWord)
      Result.Outside.insert(Token);
    const bool Opens = Rest.size() > 1 && Rest[1] == "(";
    Parentheses = std::max(0, Parentheses + (Token == "(") - (Token == ")"));
    if (Token == ";" || Token == "}" || Token == "{") {
      if (Token == "{" && !Name.empty()) {
        Body = &Result.Functions[Name];
        Braces = 1;
        if (definesMethod())
          Result.Methods.insert(Name);
      } else if (Token == "{") {
        InClass.push_back(NamesClass);
      } else if (Token == "}" && !InClass.empty()) {
        InClass.pop_back();
      } else if (Token == ";" && !Name.empty()) {
        Result.Declared.insert(Name);
      }
      Name = {};
      Settled = NamesClass = IsFree = false;
      Parentheses = 0;
    } else if (Parentheses > 0 || Settled) {
      return;
    } else if (Token == "namespace" || Token == "class" || Token == "struct") {
      Name = {};
      NamesClass = Token != "namespace";
    } else if (Token == "static" || Token == "friend") {
      IsFree = true;
    } else if (Token == "operator" || (IsWord && Opens && !isKeyword(Token))) {
      // The last such word wins, since a macro may stand before the name.
      Name = Token;
      Settled = Token == "operator";
    } else if (Token == ")" && Rest.size() > 2 && Rest[1] == ":") {
      Settled = Rest[2] != ":"; // A constructor's initialisers follow.
    }
  }

  std::string_view Text;
  Identifiers Result;
  /// Of the function whose declaration is being read.
  std::string_view Name;
  bool Settled = false, NamesClass = false, IsFree = false;
  /// For each brace that is open outside a function, whether it is a class's.
  std::vector<bool> InClass;
  int Parentheses = 0;
  /// Of the function whose body is being read.
  Identifiers::Set *Body = nullptr;
  int Braces = 0;
  bool InSite = false;
};

} // namespace

Identifiers Identifiers::of(std::string_view Text) {
  return Skimmer(Text).run();
}

} // namespace shingle::compiler
