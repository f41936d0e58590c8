/// \file
/// Copies expressions as the user wrote them, from Flang's parse tree, with the
/// types and values that its analysis found.
#ifndef SHINGLE_COMPILER_FORTRAN_FLANG_EXPRESSIONS_H
#define SHINGLE_COMPILER_FORTRAN_FLANG_EXPRESSIONS_H

#include "Compiler/Fortran/Flang/Calls.h"
#include "Compiler/Fortran/Flang/Parts.h"

namespace shingle::compiler::fortran {

class Expressions {
public:
  Expressions(Entities &Known, Places &Where,
              semantics::SemanticsContext &Context)
      : Known(Known), Where(Where), Context(Context),
        Called(*this, Known, Where, Context) {}

  const Expr *read(const parser::Expr &Of);
  const Expr *read(const parser::Variable &Of);
  const Expr *read(const parser::Designator &Of);
  const Expr *read(const parser::DataRef &Of);
  const Expr *read(const parser::StructureComponent &Of);
  const Expr *read(const parser::Name &Of);
  const Expr *read(const parser::InputImpliedDo &Of);
  const Expr *read(const parser::OutputImpliedDo &Of);
  const Expr *read(const Parts::Operand &Of);

  /// The expression in wrappers such as `Scalar<Integer<...>>`, or null if it
  /// is optional and absent.
  template <class Wrapper> const Expr *within(const Wrapper &Of) {
    const auto *Inner = parser::Unwrap<parser::Expr>(Of);
    return Inner ? read(*Inner) : nullptr;
  }

  template <class Variable, class Bound>
  LoopControl control(const parser::LoopBounds<Variable, Bound> &Of) {
    return {symbolOf(*parser::Unwrap<parser::Name>(Of.name)), within(Of.lower),
            within(Of.upper), within(Of.step)};
  }

  /// Null if Flang could not resolve it.
  const Symbol *symbolOf(const parser::Name &Of) {
    return Of.symbol ? &Known.symbolOf(*Of.symbol) : nullptr;
  }

  /// A Name that the source only implies.
  const Expr *mention(const semantics::Symbol &Named) {
    return &Known.mention(Named);
  }
  const Expr *mention(const Symbol &Named) {
    return &Known.add({Name{&Named}, {}, Named.Name, Named.Ty, Named.rank()});
  }

  /// Whether \p Of has no expression that must be evaluated.
  bool hasConstantLength(const parser::TypeSpec &Of);

  Calls &calls() { return Called; }

private:
  using Kinds = decltype(Expr::Kind);

  Expr &add(Kinds Kind, parser::CharBlock Source);
  Kinds kindOf(const parser::Expr &Of);
  Kinds operation(const parser::Expr &Of, std::optional<Operator> Op,
                  const std::vector<const parser::Expr *> &Operands);
  Kinds reference(const parser::FunctionReference &Of);
  const Expr *read(const parser::ArrayElement &Of);
  const Expr *read(const parser::AcValue &Of);
  template <class Item, class Loop> const Expr *readItems(const Loop &Of);

  Entities &Known;
  Places &Where;
  semantics::SemanticsContext &Context;
  Calls Called;
  /// Counts the places where a value that Flang folded must not be trusted.
  unsigned Doubts = 0;
};

} // namespace shingle::compiler::fortran

#endif
