/// \file
/// Defines each such macro a second time, right after its own definition.
#include "Compiler/Driver/PragmaMacros.h"

#include <clang/Lex/Lexer.h>
#include <clang/Lex/Preprocessor.h>

using namespace clang;

namespace shingle::compiler {
namespace {

class Redefiner : public PPCallbacks {
public:
  explicit Redefiner(Preprocessor &PP) : PP(PP) {}

  void MacroDefined(const Token &Name, const MacroDirective *Given) override {
    const MacroInfo &Old = *Given->getMacroInfo();
    const ArrayRef<Token> Body = Old.tokens();
    if (!Old.isObjectLike() || Body.size() < 3 || Body[0].isNot(tok::hash) ||
        Body[1].getIdentifierInfo() != PP.getIdentifierInfo("pragma"))
      return;
    // Clang wants a macro's tokens to lie within its definition.
    Token Operator = at(Body[0], tok::identifier);
    Operator.setIdentifierInfo(PP.getIdentifierInfo("_Pragma"));
    Token Text = at(Body[2], tok::string_literal);
    const StringRef Quoted = quote(Body.drop_front(2));
    Text.setLiteralData(Quoted.begin());
    Text.setLength(Quoted.size());

    MacroInfo *New = PP.AllocateMacroInfo(Old.getDefinitionLoc());
    New->setTokens({Operator, at(Body[1], tok::l_paren), Text,
                    at(Body.back(), tok::r_paren)},
                   PP.getPreprocessorAllocator());
    New->setDefinitionEndLoc(Old.getDefinitionEndLoc());
    PP.appendDefMacroDirective(Name.getIdentifierInfo(), New);
  }

private:
  static Token at(const Token &Place, tok::TokenKind Kind) {
    Token Made;
    Made.startToken();
    Made.setKind(Kind);
    Made.setLocation(Place.getLocation());
    Made.setLength(Place.getLength());
    return Made;
  }

  /// A string literal that lasts as long as the preprocessor.
  StringRef quote(ArrayRef<Token> Words) const {
    std::string Text;
    for (const Token &Each : Words)
      Text += (Each.hasLeadingSpace() ? " " : "") + PP.getSpelling(Each);
    return StringRef('"' + Lexer::Stringify(Text) + '"')
        .copy(PP.getPreprocessorAllocator());
  }

  Preprocessor &PP;
};

} // namespace

void obeyPragmaMacros(Preprocessor &Macros) {
  Macros.addPPCallbacks(std::make_unique<Redefiner>(Macros));
}

} // namespace shingle::compiler
