/// \file
/// The front end of exchange sites, for C and C++.
#ifndef SHINGLE_COMPILER_CLANG_CLANGEXCHANGES_H
#define SHINGLE_COMPILER_CLANG_CLANGEXCHANGES_H

#include "Addresses.h"
#include "Compiler/Exchanges/ExchangeFrontEnd.h"
#include "Lowering.h"

namespace shingle::compiler {

class ClangExchanges final : public ExchangeFrontEnd {
public:
  ClangExchanges(FrontEnd &General, Lowering &L) : General(General), L(L) {}

  std::optional<TableEntry> addressOf(const ir::Symbol &Variable) override;
  std::optional<TableEntry> addressOf(const ir::Function &Callee) override;
  CallTarget targetOf(const ir::Node *Call) override;
  bool mayBeInterposed(const ir::Function &Defined) override;

  FrontEnd &general() override { return General; }
  std::string idOf(const ir::Function &Defined) override;
  std::string signatureOf(const ir::Function &Defined) override;
  std::string signatureIfTaken(const ir::Function &Defined) override;
  bool seesTable(const ir::Function &Defined) override;
  std::optional<LoopSyntax> levelSyntax(const LoopNest::Level &Cut) override;
  Location defaultClauseOf(const ir::Node *Directive) override;
  std::optional<Span> expressionSyntax(const ir::Node *Expression) override;
  std::optional<Span> calleeSyntax(const ir::Node *Call) override;
  std::optional<Lending> entrySyntax(const ir::Function &Defined) override;
  std::optional<StatementSpan>
  declarationSyntax(const ir::Symbol &Static) override;
  OrRefusal<Interior> interior(const InteriorRequest &Asked) override;
  Premises premisesOf(const std::set<const ir::Function *> &Inspected) override;

private:
  bool isEditable(Location At) const;

  FrontEnd &General;
  Lowering &L;
  Addresses Linker{L.TU};
};

} // namespace shingle::compiler

#endif
