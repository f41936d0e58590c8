/// \file
/// Relies on Flang's names, and not on its analysis of the whole call. That is
/// missing where the arguments do not fit, as in much code that calls MPI.
#include "Compiler/Fortran/Flang/Calls.h"

#include "Compiler/Fortran/Flang/Expressions.h"
#include "Compiler/Fortran/Modules/Conversion.h"

namespace shingle::compiler::fortran {
namespace {

/// The procedure that a name stands for. A generic name is left only if the
/// arguments fit no specific one by Flang's rules, which are stricter than
/// gfortran's.
const semantics::Symbol *specificOf(const semantics::Symbol &Named) {
  const semantics::Symbol &Ultimate = Named.GetUltimate();
  const auto *Generic = Ultimate.detailsIf<semantics::GenericDetails>();
  if (!Generic)
    return &Ultimate;
  return Generic->specificProcs().size() == 1 && !Generic->derivedType()
             ? &Generic->specificProcs().front()->GetUltimate()
             : nullptr;
}

} // namespace

std::optional<Call> Calls::read(const parser::Call &Of, bool OfSubroutine) {
  const auto &[Designator, Actuals] = Of.t;
  std::vector<Argument> Given;
  for (const parser::ActualArgSpec &Each : Actuals) {
    const auto &[Keyword, Actual] = Each.t;
    const auto *Written = boxed<parser::Expr>(Actual.u);
    Given.push_back({Keyword ? &Keyword->v : nullptr, Written,
                     Written ? Values.read(*Written)
                             : &Known.add({Opaque{"'%val' or '%ref'"}})});
  }

  const auto *Bound = std::get_if<parser::ProcComponentRef>(&Designator.u);
  const parser::Name &Called =
      Bound ? Bound->v.thing.component : std::get<parser::Name>(Designator.u);
  if (!Called.symbol)
    return std::nullopt;
  const semantics::Symbol &Resolved = Called.symbol->GetUltimate();
  // A generic name may extend an intrinsic, and is left if that was meant.
  if (!Bound && (Resolved.attrs().test(semantics::Attr::INTRINSIC) ||
                 (Resolved.has<semantics::GenericDetails>() &&
                  Context.intrinsics().IsIntrinsic(Called.ToString())))) {
    auto Made = intrinsic(Resolved, Given, OfSubroutine);
    if (Made)
      Made->NameText = Where.span(Called.source);
    return Made;
  }
  const semantics::Symbol *Callee = specificOf(Resolved);
  if (!Callee)
    return std::nullopt;

  Call Made{nullptr, Called.ToString(), {}, false, Where.span(Called.source)};
  Argument Passed;
  std::optional<parser::CharBlock> PassedAs;
  if (Bound) {
    const Expr *Object = Values.read(Bound->v.thing.base);
    if (!Callee->attrs().test(semantics::Attr::NOPASS))
      Passed.Value = Object;
    if (const auto *Binding =
            Callee->detailsIf<semantics::ProcBindingDetails>()) {
      Made.Dynamic = as<Opaque>(Object) ||
                     (Object->Ty.Polymorphic &&
                      !Callee->attrs().test(semantics::Attr::NON_OVERRIDABLE));
      Made.Object = Object;
      Made.Binding = Callee->name().ToString();
      PassedAs = Binding->passName();
      Callee = &Binding->symbol();
    } else if (const auto *Pointer =
                   Callee->detailsIf<semantics::ProcEntityDetails>()) {
      PassedAs = Pointer->passName();
    }
    Made.Written = Entities::nameOf(Callee->GetUltimate());
  } else if (const auto *Visible =
                 Context.FindScope(Called.source).FindSymbol(Called.source)) {
    Made.Written = Entities::nameOf(Visible->GetUltimate());
  }

  Made.Callee = &Known.symbolOf(*Callee);
  Made.Dynamic |= Made.Callee->Is == Symbol::Kind::ProcedureVariable;
  auto Arguments = inOrder(*Callee, Given, Passed, PassedAs);
  if (!Arguments ||
      (!Made.Dynamic && Made.Callee->Is != Symbol::Kind::Procedure))
    return std::nullopt;
  Made.Arguments = std::move(*Arguments);
  // The file may define a procedure that this call has no interface of.
  if (const Scope *Own = Made.Callee->Interface;
      Own && Own->Dummies.size() > Made.Arguments.size())
    Made.Arguments.resize(Own->Dummies.size());
  return Made;
}

std::optional<Exprs> Calls::inOrder(const semantics::Symbol &Callee,
                                    const std::vector<Argument> &Given,
                                    const Argument &Passed,
                                    std::optional<parser::CharBlock> PassedAs) {
  std::vector<semantics::Symbol *> Dummies;
  if (const semantics::Symbol *Model = semantics::FindSubprogram(Callee))
    if (const auto *Details = Model->detailsIf<semantics::SubprogramDetails>())
      Dummies = Details->dummyArgs();
  Exprs Ordered(Dummies.size());
  const auto Place = [&](parser::CharBlock Keyword, const Expr *Value) {
    const auto Dummy = llvm::find_if(Dummies, [&](semantics::Symbol *Each) {
      return Each && Each->name() == Keyword;
    });
    return Dummy != Dummies.end() &&
           !std::exchange(Ordered[Dummy - Dummies.begin()], Value);
  };
  const auto Append = [&](const Expr *Value) {
    if (const auto Free = llvm::find(Ordered, nullptr); Free != Ordered.end())
      *Free = Value;
    else
      Ordered.push_back(Value);
  };

  if (Passed.Value && !PassedAs)
    Append(Passed.Value);
  else if (Passed.Value && !Place(*PassedAs, Passed.Value))
    return std::nullopt;
  for (const Argument &Each : Given) {
    if (!Each.Keyword)
      Append(Each.Value);
    else if (!Place(Each.Keyword->source, Each.Value))
      return std::nullopt;
  }
  return Ordered;
}

std::optional<Call> Calls::intrinsic(const semantics::Symbol &Named,
                                     const std::vector<Argument> &Given,
                                     bool OfSubroutine) {
  const evaluate::IntrinsicProcTable &Table = Context.intrinsics();
  const std::string Specific = splitEntityName(Named.name().ToString()).back();
  Call Made{nullptr, Table.GetGenericIntrinsicName(Entities::nameOf(Named))};

  // The analysed call is folded away, so Flang must sort the arguments again.
  // Each is marked by its place in the source.
  evaluate::ActualArguments Actuals;
  for (const Argument &Each : Given) {
    if (!Each.Written || !typed(*Each.Written))
      return std::nullopt;
    evaluate::ActualArgument &Actual = *Actuals.emplace_back(
        evaluate::ActualArgument(semantics::SomeExpr(*typed(*Each.Written))));
    Actual.set_sourceLocation(Each.Written->source);
    if (Each.Keyword)
      Actual.set_keyword(Each.Keyword->source);
  }
  const auto Quiet = Context.foldingContext().messages().DiscardMessages();
  const auto Sorted =
      Table.Probe({Specific, OfSubroutine}, Actuals, Context.foldingContext());
  if (!Sorted)
    return std::nullopt;
  size_t Placed = 0;
  for (const auto &Actual : Sorted->arguments) {
    const auto Match = llvm::find_if(Given, [&](const Argument &Each) {
      return Actual && Actual->sourceLocation() &&
             Actual->sourceLocation()->begin() == Each.Written->source.begin();
    });
    Made.Arguments.push_back(Match == Given.end() ? nullptr : Match->Value);
    Placed += Match != Given.end();
  }
  if (Placed == Given.size())
    return Made;

  // Flang made some arguments anew, as it does for `c_loc`.
  Made.Arguments.clear();
  for (const Argument &Each : Given) {
    if (Each.Keyword)
      return std::nullopt;
    Made.Arguments.push_back(Each.Value);
  }
  return Made;
}

Call Calls::read(const evaluate::ProcedureRef &Resolved, Exprs Operands) {
  const semantics::Symbol *Callee = &Resolved.proc().GetSymbol()->GetUltimate();
  if (const auto *Binding = Callee->detailsIf<semantics::ProcBindingDetails>())
    Callee = &Binding->symbol();
  const Symbol &Made = Known.symbolOf(*Callee);
  // gfortran's module files list a type-bound operator as a plain one too.
  const bool Dynamic = Made.Is != Symbol::Kind::Procedure ||
                       llvm::any_of(Operands, [](const Expr *Operand) {
                         return Operand->Ty.Polymorphic;
                       });
  return {&Made, Made.Name, std::move(Operands), Dynamic};
}

} // namespace shingle::compiler::fortran
