/// \file
/// Answers what exchange sites ask of Fortran, and keeps what the emitter needs
/// beyond an ExchangeCode.
#ifndef SHINGLE_COMPILER_FORTRAN_EXCHANGES_FRONTEND_H
#define SHINGLE_COMPILER_FORTRAN_EXCHANGES_FRONTEND_H

#include "Compiler/Fortran/Emit/FrontEnd.h"
#include "Compiler/Fortran/Emit/VectorMath.h"
#include "Compiler/Fortran/Exchanges/Homes.h"
#include "Compiler/Fortran/Exchanges/Interior.h"

namespace shingle::compiler::fortran {

class ExchangeFrontEnd : public compiler::ExchangeFrontEnd {
public:
  ExchangeFrontEnd(fortran::FrontEnd &General, VectorMath Vectors)
      : General(General), Source(General.program()),
        Lowered(General.lowering()), Vectors(Vectors) {}

  const Lowering &lowering() const { return Lowered; }
  /// For an entry that addressOf gave.
  const Home &homeOf(const TableEntry &Entry) const {
    return Homes.at(Entry.Expression);
  }
  /// For a site that interior accepted.
  const Closure &closureAt(const ir::Node *Start) const {
    return Closures.at(Start);
  }
  /// For a span that calleeSyntax gave.
  const ir::Node *callNamedAt(Span Name) const { return Calls.at(Name.Begin); }
  /// The signature of a binding to \p Defined, or nothing.
  std::string bindingOf(const ir::Function &Defined) const;
  /// Ends the names that are made for the site at \p Start.
  std::string suffixOf(const ir::Node *Start) const;

  std::optional<TableEntry> addressOf(const ir::Symbol &Variable) override;
  std::optional<TableEntry> addressOf(const ir::Function &Callee) override;
  std::optional<TableEntry> valueOf(const ir::NamedConstant &Table) override;
  CallTarget targetOf(const ir::Node *Call) override;

  compiler::FrontEnd &general() override { return General; }
  std::string idOf(const ir::Function &Defined) override;
  std::string signatureOf(const ir::Function &Defined) override {
    return bindingOf(Defined);
  }
  bool seesTable(const ir::Function &Defined) override;
  bool isAtHand(const ir::Symbol &Variable, const ir::Node *Start,
                const Names &Visible) override;
  std::optional<LoopSyntax> levelSyntax(const LoopNest::Level &Cut) override;
  OrRefusal<StatementSpan> stepSyntax(const ir::Node *N,
                                      Step::Kind As) override;
  std::string roundsByLanes(const ir::Node *Loop) override {
    return vectorFunctionOf(Loop, Vectors, Lowered);
  }
  Location defaultClauseOf(const ir::Node *) override { return 0; }
  std::optional<Span> expressionSyntax(const ir::Node *Expression) override;
  std::optional<Span> headerSyntax(const ir::Node *Part) override;
  std::optional<Span> calleeSyntax(const ir::Node *Call) override;
  std::optional<Lending> entrySyntax(const ir::Function &Defined) override;
  std::optional<StatementSpan> declarationSyntax(const ir::Symbol &) override {
    return StatementSpan();
  }
  OrRefusal<Interior> interior(const InteriorRequest &Asked) override;
  /// The preprocessor has run, so there is no other build.
  Premises premisesOf(const std::set<const ir::Function *> &) override {
    return {};
  }

private:
  /// The statement of \p N, if code can be added around it.
  const Statement *editable(const ir::Node *N) const;

  fortran::FrontEnd &General;
  const Program &Source;
  const Lowering &Lowered;
  const VectorMath Vectors;
  std::map<std::string, Home> Homes;
  std::map<const ir::Node *, Closure> Closures;
  std::map<Location, const ir::Node *> Calls;
};

} // namespace shingle::compiler::fortran

#endif
