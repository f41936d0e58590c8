/// \file
/// Finds Fortran's procedures by the first words of their statements.
#include "Compiler/Command/FortranScan.h"
#include "Compiler/Index/Identifiers.h"

#include <algorithm>

namespace shingle::compiler {
namespace {

bool isName(std::string_view Token) {
  return std::isalpha(static_cast<unsigned char>(Token[0])) || Token[0] == '_';
}

/// Whether \p Words is `end` followed by \p Construct, with or without a space.
bool ends(Tokens Words, std::string_view Construct) {
  return Words[0] == "end"
             ? Words.size() > 1 && Words[1] == Construct
             : Words[0].starts_with("end") && Words[0].substr(3) == Construct;
}

class FortranSkimmer {
public:
  FortranSkimmer(std::string_view Text, std::string_view Folded)
      : Text(Text), Folded(Folded) {}

  Identifiers run(Syntax Form) && {
    forEachStatement(Folded, Form, [&](Tokens Words) {
      if (Words[0] == "#")
        readPreprocessorLine(Words);
      else
        readStatement(Words);
    });
    // A site's callees cannot be told from its arrays, so Flang has to look.
    Result.HidesPragma = scanFortran(Text, Form).Marked;
    return std::move(Result);
  }

private:
  void readPreprocessorLine(Tokens Line) {
    const bool Tests = Line.size() > 1 && (Line[1].starts_with("if") ||
                                           Line[1].starts_with("elif"));
    for (const std::string_view Word : Line) {
      Result.All.insert(Word);
      if (Tests && isName(Word))
        Result.Tested.insert(
            Text.substr(Word.data() - Folded.data(), Word.size()));
    }
  }

  /// The procedure or main program that \p Words opens, or nothing.
  std::string_view opened(Tokens Words) const {
    if (Words.size() == 3 && Words[0] == "module" && Words[1] == "procedure")
      return Interfaces.empty() ? Words[2] : "";
    const auto Keyword = std::ranges::find_if(Words, [](std::string_view Word) {
      return Word == "subroutine" || Word == "function" || Word == "program";
    });
    return Words[0] != "end" && Words.end() - Keyword > 1 && isName(Keyword[1])
               ? Keyword[1]
               : "";
  }

  void readStatement(Tokens Words) {
    noteNames(Words);
    const std::string_view Name = opened(Words);
    if (ends(Words, "interface") && !Interfaces.empty()) {
      Interfaces.pop_back();
    } else if (Words[0] == "interface" || Words[0] == "abstract") {
      Interfaces.push_back(Words.size() > 1 ? Words[1] : "");
    } else if (!Interfaces.empty()) {
      Result.Macros[Interfaces.back()].insert(Words.begin() + 1, Words.end());
    } else if (!Name.empty()) {
      Result.Outside.insert(Name);
      Open.push_back(&Result.Functions[Name]);
    } else if (!Open.empty() &&
               ((Words.size() == 1 && Words[0] == "end") ||
                ends(Words, "subroutine") || ends(Words, "function") ||
                ends(Words, "program") || ends(Words, "procedure"))) {
      Open.pop_back();
    }
  }

  void noteNames(Tokens Words) {
    const bool IsCall = std::ranges::count(Words, "call") > 0;
    for (size_t At = 0; At < Words.size(); ++At) {
      if (!isName(Words[At]))
        continue;
      Result.All.insert(Words[At]);
      for (Identifiers::Set *Body : Open)
        Body->insert(Words[At]);
      const bool IsPointedTo =
          At >= 3 && Words[At - 2] == "=" && Words[At - 1] == ">";
      if (IsPointedTo)
        Result.Macros[Words[At - 3]].insert(Words[At]);
      const bool Opens = At + 1 < Words.size() && Words[At + 1] == "(";
      if (!Opens &&
          (IsPointedTo || (IsCall && At > 0 && Words[At - 1] != "call")))
        Result.Uncalled.insert(Words[At]);
    }
  }

  std::string_view Text, Folded;
  Identifiers Result;
  /// The procedure whose statements are being read, after its hosts.
  std::vector<Identifiers::Set *> Open;
  /// The generic names of the open interface blocks.
  std::vector<std::string_view> Interfaces;
};

} // namespace

Identifiers Identifiers::ofFortran(std::string_view Text,
                                   std::string_view Folded, Syntax Form) {
  return FortranSkimmer(Text, Folded).run(Form);
}

} // namespace shingle::compiler
