/// \file
/// The way into the front end for C and C++: what must watch the parse, and
/// what turns the parsed unit into sites.
#ifndef SHINGLE_COMPILER_CLANG_TRANSLATIONUNIT_H
#define SHINGLE_COMPILER_CLANG_TRANSLATIONUNIT_H

#include "Compiler/Rewrite/Unit.h"

namespace clang {
class ASTContext;
class PragmaHandler;
class Preprocessor;
} // namespace clang

namespace shingle::compiler {

/// Adds each pragma to \p Marks, and reports malformed ones as errors.
std::unique_ptr<clang::PragmaHandler>
createPragmaHandler(std::vector<Mark> &Marks);

/// The conditional directives of a translation unit.
class Conditionals;

/// Starts recording them. \p Preprocessor owns the record.
const Conditionals &recordConditionals(clang::Preprocessor &Preprocessor);

class ClangFrontEnd;

/// A parsed unit with its pragmas. What it gives lasts as long as it does.
class TranslationUnit {
public:
  TranslationUnit(clang::ASTContext &Context, clang::Preprocessor &Preprocessor,
                  const Conditionals &Branches, const std::vector<Mark> &Marks);
  ~TranslationUnit();

  FrontEnd &frontEnd();
  MarkedUnit marked();
  std::vector<FunctionOutline> outline();

private:
  std::unique_ptr<ClangFrontEnd> Language;
  const std::vector<Mark> &Marks;
};

/// A probe, or a receive that may follow one, that belongs to no site.
struct StandIn {
  Location At;
  /// The function's name, unless that is inside a macro's definition.
  std::optional<Span> Name;
  /// As MPI spells it.
  std::string Function;
};

/// The calls that must go through the runtime because a probe may meet the
/// tiles of a match. None unless the unit holds both a probe and such a
/// receive.
std::vector<StandIn> findStandIns(clang::ASTContext &Context,
                                  clang::Preprocessor &Preprocessor,
                                  const UnitSites &Rewritten);

} // namespace shingle::compiler

#endif
