/// \file
/// Has rules for integer expressions. Other constants are literals.
#include "Compiler/Fortran/Flang/Folded.h"

#include <flang/Evaluate/check-expression.h>

namespace shingle::compiler::fortran {
namespace {

using Kinds = decltype(Expr::Kind);
template <int Kind>
using Integer = evaluate::Type<common::TypeCategory::Integer, Kind>;

class FoldedReader {
public:
  explicit FoldedReader(Entities &Known) : Known(Known) {}

  const Expr *read(const semantics::SomeExpr &Of) {
    if (const auto *Whole = std::get_if<semantics::SomeIntExpr>(&Of.u))
      return read(*Whole);
    if (const auto *Named = evaluate::UnwrapWholeSymbolDataRef(Of))
      return &Known.mention(*Named);
    Kinds Form = evaluate::IsConstantExpr(Of) ? Literal{} : unknown();
    // A handle of mpi_f08 is a structure of one integer.
    if (const auto Record =
            evaluate::GetScalarConstantValue<evaluate::SomeDerived>(Of);
        Record && Record->values().size() == 1)
      Form = Constructor{{read(Record->begin()->second.value())}};
    return &Known.add({std::move(Form),
                       {},
                       Of.AsFortran(),
                       Known.typeOf(Of.GetType()),
                       Of.Rank(),
                       constantOf(Of)});
  }

  const Expr *read(const semantics::SomeIntExpr &Of) {
    return std::visit([&](const auto &Sized) { return read(Sized); }, Of.u);
  }

  template <int Kind>
  const Expr *read(const evaluate::Expr<Integer<Kind>> &Of) {
    using Conversion =
        evaluate::Convert<Integer<Kind>, common::TypeCategory::Integer>;
    if (const auto Value = evaluate::ToInt64(Of))
      return number(*Value, Kind);
    // Operands may differ in kind, so a wider one needs no node.
    if (const auto *Converted = std::get_if<Conversion>(&Of.u);
        Converted && Converted->left().GetType()->kind() <= Kind)
      return read(Converted->left());
    return &Known.add(
        {std::visit([&](const auto &Node) { return kindOf(Node); }, Of.u),
         {},
         Of.AsFortran(),
         {Category::Integer, Kind},
         Of.Rank()});
  }

private:
  static Kinds unknown() { return Opaque{"this form of an array's bound"}; }

  const Expr *number(int64_t Value, int Kind = 4) {
    return &Known.add({Literal{},
                       {},
                       std::to_string(Value),
                       {Category::Integer, Kind},
                       0,
                       Value});
  }

  template <class Node> Kinds binary(Operator Op, const Node &Of) {
    return Operation{Op, {read(Of.left()), read(Of.right())}};
  }

  template <class Node> Kinds kindOf(const Node &) { return unknown(); }
  template <class T> Kinds kindOf(const evaluate::Parentheses<T> &Of) {
    return Operation{Operator::Brackets, {read(Of.left())}};
  }
  template <class T> Kinds kindOf(const evaluate::Negate<T> &Of) {
    return Operation{Operator::Negate, {read(Of.left())}};
  }
  template <class T> Kinds kindOf(const evaluate::Add<T> &Of) {
    return binary(Operator::Add, Of);
  }
  template <class T> Kinds kindOf(const evaluate::Subtract<T> &Of) {
    return binary(Operator::Subtract, Of);
  }
  template <class T> Kinds kindOf(const evaluate::Multiply<T> &Of) {
    return binary(Operator::Multiply, Of);
  }
  template <class T> Kinds kindOf(const evaluate::Divide<T> &Of) {
    return binary(Operator::Divide, Of);
  }
  template <class T> Kinds kindOf(const evaluate::Power<T> &Of) {
    return binary(Operator::Power, Of);
  }
  template <class T> Kinds kindOf(const evaluate::Extremum<T> &Of) {
    return Call{nullptr,
                Of.ordering == evaluate::Ordering::Less ? "min" : "max",
                {read(Of.left()), read(Of.right())}};
  }
  template <class T>
  Kinds kindOf(const evaluate::Convert<T, common::TypeCategory::Integer> &Of) {
    return Call{nullptr, "int", {read(Of.left()), number(T::kind)}};
  }

  /// An array, since a scalar is a number.
  template <class T> Kinds kindOf(const evaluate::Constant<T> &Of) {
    Constructor Array;
    for (const auto &Element : Of.values())
      Array.Values.push_back(number(Element.ToInt64(), T::kind));
    return Array;
  }

  template <class T> Kinds kindOf(const evaluate::FunctionRef<T> &Of) {
    Call Made{nullptr, Of.proc().GetName()};
    if (Of.proc().GetComponent())
      return unknown();
    if (const semantics::Symbol *Callee = Of.proc().GetSymbol()) {
      if (Callee->has<semantics::ProcBindingDetails>())
        return unknown();
      Made.Callee = &Known.symbolOf(*Callee);
      Made.Written = Made.Callee->Name;
      Made.Dynamic = Made.Callee->Is == Symbol::Kind::ProcedureVariable;
    }
    for (const auto &Argument : Of.arguments()) {
      if (Argument && !Argument->UnwrapExpr())
        return unknown();
      Made.Arguments.push_back(Argument ? read(*Argument->UnwrapExpr())
                                        : nullptr);
    }
    return Made;
  }

  Kinds kindOf(const evaluate::DescriptorInquiry &Of) {
    using Field = evaluate::DescriptorInquiry::Field;
    if (Of.field() == Field::Len)
      return Call{nullptr, "len", {object(Of.base()), number(8)}};
    if (Of.field() != Field::Extent && Of.field() != Field::LowerBound)
      return unknown();
    return Call{nullptr,
                Of.field() == Field::Extent ? "size" : "lbound",
                {object(Of.base()), number(Of.dimension() + 1), number(8)}};
  }

  template <class T> Kinds kindOf(const evaluate::Designator<T> &Of) {
    return std::visit([&](const auto &Data) { return object(Data)->Kind; },
                      Of.u);
  }

  const Expr *object(const semantics::SymbolRef &Of) {
    return &Known.mention(*Of);
  }
  const Expr *object(const evaluate::CoarrayRef &) {
    return &Known.add({unknown()});
  }
  const Expr *object(const evaluate::NamedEntity &Of) {
    return Of.IsSymbol() ? &Known.mention(Of.GetLastSymbol())
                         : object(Of.GetComponent());
  }
  const Expr *object(const evaluate::Component &Of) {
    const Expr *Whole =
        std::visit([&](const auto &Data) { return object(Data); }, Of.base().u);
    const Symbol &Member = Known.symbolOf(Of.GetLastSymbol());
    return &Known.add({Component{Whole, &Member},
                       {},
                       Whole->Text + "%" + Member.Name,
                       Known.typeOf(Of.GetLastSymbol()),
                       Of.Rank()});
  }
  const Expr *object(const evaluate::ArrayRef &Of) {
    ArrayRef Element{object(Of.base())};
    std::string Text = Element.Array->Text;
    for (const evaluate::Subscript &Each : Of.subscript()) {
      const auto *Index =
          std::get_if<evaluate::IndirectSubscriptIntegerExpr>(&Each.u);
      if (!Index)
        return &Known.add({unknown()});
      Text += Element.Subscripts.empty() ? "(" : ",";
      Element.Subscripts.push_back({read(Index->value())});
      Text += Element.Subscripts.back().Index->Text;
    }
    return &Known.add({Element, {}, Text + ")", Element.Array->Ty, Of.Rank()});
  }

  Entities &Known;
};

} // namespace

const Expr *readFolded(Entities &Known, const semantics::SomeExpr &Folded) {
  return FoldedReader(Known).read(Folded);
}

const Expr *readFolded(Entities &Known,
                       const semantics::SubscriptIntExpr &Folded) {
  return FoldedReader(Known).read(Folded);
}

std::optional<int64_t> constantOf(const semantics::SomeExpr &Folded) {
  if (const auto *Truth =
          std::get_if<evaluate::Expr<evaluate::SomeLogical>>(&Folded.u))
    return std::visit(
        [](const auto &Sized) -> std::optional<int64_t> {
          using Result = typename std::decay_t<decltype(Sized)>::Result;
          const auto Value = evaluate::GetScalarConstantValue<Result>(Sized);
          return Value ? std::optional<int64_t>(Value->IsTrue()) : std::nullopt;
        },
        Truth->u);
  return evaluate::ToInt64(Folded);
}

} // namespace shingle::compiler::fortran
