/// \file
/// Hands each function's marked statements to site formation.
#include "TranslationUnit.h"
#include "ClangFrontEnd.h"
#include "Placement.h"

namespace shingle::compiler {

TranslationUnit::TranslationUnit(clang::ASTContext &Context,
                                 clang::Preprocessor &Preprocessor,
                                 const Conditionals &Branches,
                                 const std::vector<Mark> &Marks)
    : Language(
          std::make_unique<ClangFrontEnd>(Context, Preprocessor, Branches)),
      Marks(Marks) {}

TranslationUnit::~TranslationUnit() = default;

FrontEnd &TranslationUnit::frontEnd() { return *Language; }

MarkedUnit TranslationUnit::marked() {
  return {*Language, &Language->exchanges(), Marks,
          [this](const ir::Function *Function) {
            return Language->findMarked(Function, Marks);
          },
          [this](const Mark &Each) {
            return unplaced(Language->program(), Each, Marks);
          }};
}

std::vector<FunctionOutline> TranslationUnit::outline() {
  return compiler::outline(Language->exchanges(), Marks);
}

} // namespace shingle::compiler
