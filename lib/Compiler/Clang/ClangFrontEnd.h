/// \file
/// The front end for C and C++: a translation unit as IR, and the way back to
/// its text.
#ifndef SHINGLE_COMPILER_CLANG_CLANGFRONTEND_H
#define SHINGLE_COMPILER_CLANG_CLANGFRONTEND_H

#include "ClangExchanges.h"
#include "Compiler/Sites/FormSites.h"
#include "Lowering.h"

namespace shingle::compiler {

class ClangFrontEnd : public FrontEnd {
public:
  ClangFrontEnd(clang::ASTContext &Context, clang::Preprocessor &Preprocessor,
                const Conditionals &Branches);

  /// The statements of \p Function that \p Marks stand on, in order.
  std::vector<MarkedStatement> findMarked(const ir::Function *Function,
                                          const std::vector<Mark> &Marks);
  ExchangeFrontEnd &exchanges() { return Exchanges; }
  const Program &program() const { return TU; }

  const ir::Module &module() const override { return Lowered; }
  Notation notation() const override;
  bool isSelfContained(const ir::Function *Function) const override;
  std::unique_ptr<Names> namesAt(const ir::Node *Statement) override;
  OrRefusal<StatementSpan> statementSyntax(const ir::Node *Statement) override;
  bool canMoveAcross(Span Between) override;
  bool spells(const ir::Node *Statement, const std::string &Name) override;
  OrRefusal<CallSyntax> callSyntax(const SiteCall &Call, CallEdit How) override;
  OrRefusal<LoopSyntax> loopSyntax(const StripMining &Strips, size_t Index,
                                   LoopEdit How) override;
  OrRefusal<SingleSyntax> singleSyntax(const ir::Node *Single) override;
  bool withholdsVariables(const ir::Node *Directive) const override;
  std::optional<Refusal> placeSite(const ir::Node *Statement,
                                   Site &Made) override;
  OrRefusal<std::vector<std::string>>
  buildConditions(const Region &Code,
                  const std::vector<const ir::Function *> &Callees) override;
  std::string namePrefix(const ir::Function *Function, Location At) override;
  std::string excerpt(const ir::Node *Access) override;
  Location pragmaPlace(const ir::Node *Statement) override;

private:
  Program TU;
  ir::Module Lowered;
  Lowering L{TU, Lowered};
  ClangExchanges Exchanges{*this, L};
};

} // namespace shingle::compiler

#endif
