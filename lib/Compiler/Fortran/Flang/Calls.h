/// \file
/// Finds the procedure that a call means, and sorts its arguments.
#ifndef SHINGLE_COMPILER_FORTRAN_FLANG_CALLS_H
#define SHINGLE_COMPILER_FORTRAN_FLANG_CALLS_H

#include "Compiler/Fortran/Flang/Entities.h"

namespace shingle::compiler::fortran {

class Expressions;

class Calls {
public:
  Calls(Expressions &Values, Entities &Known, Places &Where,
        semantics::SemanticsContext &Context)
      : Values(Values), Known(Known), Where(Where), Context(Context) {}

  /// Gives nothing if the procedure or the order of the arguments is unknown.
  std::optional<Call> read(const parser::Call &Of, bool OfSubroutine);
  /// The call that a defined operator or assignment stands for.
  Call read(const evaluate::ProcedureRef &Resolved, Exprs Operands);

private:
  struct Argument {
    const parser::Name *Keyword = nullptr;
    const parser::Expr *Written = nullptr;
    const Expr *Value = nullptr;
  };

  std::optional<Call> intrinsic(const semantics::Symbol &Named,
                                const std::vector<Argument> &Given,
                                bool OfSubroutine);
  /// A \p Passed object goes to the dummy \p PassedAs, or else to the first.
  static std::optional<Exprs>
  inOrder(const semantics::Symbol &Callee, const std::vector<Argument> &Given,
          const Argument &Passed, std::optional<parser::CharBlock> PassedAs);

  Expressions &Values;
  Entities &Known;
  Places &Where;
  semantics::SemanticsContext &Context;
};

} // namespace shingle::compiler::fortran

#endif
