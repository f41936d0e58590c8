/// \file
/// A designator takes its type from its symbols, so it survives an error in the
/// call around it. Any other expression that Flang could not type is Opaque.
#include "Compiler/Fortran/Flang/Expressions.h"

#include "Compiler/Fortran/Flang/Folded.h"

namespace shingle::compiler::fortran {
namespace {

Opaque untyped() { return {"an expression that Flang rejects"}; }

/// \p Before, and the brackets that follow it.
parser::CharBlock withBrackets(parser::CharBlock Before) {
  const char *At = Before.end();
  char Quote = 0;
  for (int Depth = 0; *At != '\n'; ++At) {
    if (Quote)
      Quote = *At == Quote ? '\0' : Quote;
    else if (*At == '\'' || *At == '"')
      Quote = *At;
    else if (*At == '(' || *At == '[')
      ++Depth;
    else if ((*At == ')' || *At == ']') && --Depth == 0)
      return {Before.begin(), At + 1};
  }
  return Before;
}

/// Flang records the text only of a whole designator.
parser::CharBlock sourceOf(const parser::DataRef &Of) {
  if (const auto *Element = boxed<parser::ArrayElement>(Of.u))
    return withBrackets(sourceOf(Element->base));
  if (const auto *Remote = boxed<parser::CoindexedNamedObject>(Of.u))
    return withBrackets(sourceOf(Remote->base));
  return {parser::GetFirstName(Of).source.begin(),
          parser::GetLastName(Of).source.end()};
}

template <class Node> constexpr std::optional<Operator> operatorOf() {
  using E = parser::Expr;
  constexpr std::pair<bool, Operator> Table[] = {
      {std::is_same_v<Node, E::Parentheses>, Operator::Brackets},
      {std::is_same_v<Node, E::UnaryPlus>, Operator::Plus},
      {std::is_same_v<Node, E::Negate>, Operator::Negate},
      {std::is_same_v<Node, E::NOT>, Operator::Not},
      {std::is_same_v<Node, E::Add>, Operator::Add},
      {std::is_same_v<Node, E::Subtract>, Operator::Subtract},
      {std::is_same_v<Node, E::Multiply>, Operator::Multiply},
      {std::is_same_v<Node, E::Divide>, Operator::Divide},
      {std::is_same_v<Node, E::Power>, Operator::Power},
      {std::is_same_v<Node, E::Concat>, Operator::Concatenate},
      {std::is_same_v<Node, E::LT>, Operator::Less},
      {std::is_same_v<Node, E::LE>, Operator::LessEqual},
      {std::is_same_v<Node, E::GT>, Operator::Greater},
      {std::is_same_v<Node, E::GE>, Operator::GreaterEqual},
      {std::is_same_v<Node, E::EQ>, Operator::Equal},
      {std::is_same_v<Node, E::NE>, Operator::NotEqual},
      {std::is_same_v<Node, E::AND>, Operator::And},
      {std::is_same_v<Node, E::OR>, Operator::Or},
      {std::is_same_v<Node, E::EQV>, Operator::Equivalent},
      {std::is_same_v<Node, E::NEQV>, Operator::NotEquivalent},
      {std::is_same_v<Node, E::ComplexConstructor>, Operator::MakeComplex}};
  for (const auto &[Matches, Op] : Table)
    if (Matches)
      return Op;
  return std::nullopt;
}

/// The call that the operator of \p Of was resolved to, if it is a defined one.
/// Folding also leaves a call of `+f(x)`, but its arguments are not the
/// operands.
const evaluate::ProcedureRef *
definedOperator(const parser::Expr &Of,
                const std::vector<const parser::Expr *> &Operands) {
  const auto *Resolved = evaluate::UnwrapProcedureRef(*typed(Of));
  if (!Resolved || !Resolved->proc().GetSymbol() ||
      Resolved->arguments().size() != Operands.size())
    return nullptr;
  for (const auto &[Passed, Operand] :
       llvm::zip(Resolved->arguments(), Operands))
    if (!Passed || (Passed->sourceLocation() &&
                    Passed->sourceLocation()->size() != Operand->source.size()))
      return nullptr;
  return Resolved;
}

} // namespace

Expr &Expressions::add(Kinds Kind, parser::CharBlock Source) {
  return Known.add({std::move(Kind), Where.span(Source), Where.words(Source)});
}

const Expr *Expressions::read(const parser::Expr &Of) {
  const unsigned Before = Doubts;
  const auto *Variable = boxed<parser::Designator>(Of.u);
  Expr New = Variable ? *read(*Variable)
                      : Expr{typed(Of) ? kindOf(Of) : untyped(),
                             Where.span(Of.source), Where.words(Of.source)};
  if (const semantics::SomeExpr *Analysed = typed(Of)) {
    New.Ty = Known.typeOf(Analysed->GetType());
    New.Rank = std::max(Analysed->Rank(), 0);
    if (Doubts == Before)
      New.Constant = constantOf(*Analysed);
  }
  // Such as `x%kind`.
  if (New.Constant && as<Opaque>(&New))
    New.Kind = Literal{};
  return &Known.add(std::move(New));
}

Expressions::Kinds Expressions::kindOf(const parser::Expr &Of) {
  using E = parser::Expr;
  if (std::holds_alternative<parser::LiteralConstant>(Of.u))
    return Literal{};
  // Flang analyses `-1` as a whole, and leaves its operand without a type.
  if (const auto *Minus = std::get_if<E::Negate>(&Of.u);
      Minus && !typed(Minus->v.value()) &&
      std::holds_alternative<parser::LiteralConstant>(Minus->v.value().u))
    return Literal{};
  if (const auto *Function = boxed<parser::FunctionReference>(Of.u))
    return reference(*Function);
  if (const auto *Array = std::get_if<parser::ArrayConstructor>(&Of.u)) {
    Constructor Made;
    for (const parser::AcValue &Value : Array->v.values)
      Made.Values.push_back(read(Value));
    if (Array->v.type && !hasConstantLength(*Array->v.type))
      return Opaque{"an array constructor with a variable length"};
    return Made;
  }
  if (const auto *Record = std::get_if<parser::StructureConstructor>(&Of.u)) {
    // `t(...)` is a call if a generic name hides the type.
    if (evaluate::UnwrapProcedureRef(*typed(Of)))
      return Opaque{"a constructor that calls a function"};
    Constructor Made;
    for (const parser::ComponentSpec &Value : std::get<1>(Record->t))
      Made.Values.push_back(within(std::get<1>(Value.t)));
    return Made;
  }
  if (const auto *Unary = std::get_if<E::DefinedUnary>(&Of.u))
    return operation(Of, {}, {&std::get<1>(Unary->t).value()});
  if (const auto *Binary = std::get_if<E::DefinedBinary>(&Of.u))
    return operation(
        Of, {},
        {&std::get<1>(Binary->t).value(), &std::get<2>(Binary->t).value()});

  return std::visit(
      [&](const auto &Node) -> Kinds {
        using Type = std::decay_t<decltype(Node)>;
        if constexpr (std::is_base_of_v<E::IntrinsicUnary, Type>)
          return operation(Of, operatorOf<Type>(), {&Node.v.value()});
        else if constexpr (std::is_base_of_v<E::IntrinsicBinary, Type>)
          return operation(
              Of, operatorOf<Type>(),
              {&std::get<0>(Node.t).value(), &std::get<1>(Node.t).value()});
        else
          return Opaque{"this form of expression"};
      },
      Of.u);
}

Expressions::Kinds
Expressions::operation(const parser::Expr &Of, std::optional<Operator> Op,
                       const std::vector<const parser::Expr *> &Operands) {
  Exprs Values;
  for (const parser::Expr *Operand : Operands)
    Values.push_back(read(*Operand));
  if (const auto *Resolved = definedOperator(Of, Operands))
    return Called.read(*Resolved, Values);
  if (Op)
    return Operation{*Op, Values};
  return Opaque{"a defined operator that Flang cannot resolve"};
}

bool Expressions::hasConstantLength(const parser::TypeSpec &Of) {
  return llvm::all_of(partsOf(Of).Operands, [&](const Parts::Operand &Each) {
    return !std::holds_alternative<const parser::Expr *>(Each) ||
           read(Each)->Constant;
  });
}

const Expr *Expressions::read(const parser::AcValue &Of) {
  if (const auto *Value = boxed<parser::Expr>(Of.u))
    return read(*Value);
  const auto *Loop = boxed<parser::AcImpliedDo>(Of.u);
  if (!Loop)
    return &Known.add({Opaque{"a triplet in an array constructor"}});
  ImpliedDo Made{control(std::get<1>(std::get<1>(Loop->t).t))};
  for (const parser::AcValue &Value : std::get<0>(Loop->t))
    Made.Values.push_back(read(Value));
  return &Known.add({Made, {}, {}, Made.Values.front()->Ty, 1});
}

template <class Item, class Loop>
const Expr *Expressions::readItems(const Loop &Of) {
  ImpliedDo Made{control(std::get<1>(Of.t))};
  for (const auto &Each : std::get<0>(Of.t)) {
    const auto *Inner = boxed<Loop>(Each.u);
    Made.Values.push_back(Inner ? read(*Inner) : read(std::get<Item>(Each.u)));
  }
  if (!Made.Control.Variable)
    return &Known.add({untyped()});
  return &Known.add({Made, {}, {}, Made.Values.front()->Ty, 1});
}

const Expr *Expressions::read(const parser::InputImpliedDo &Of) {
  return readItems<parser::Variable>(Of);
}

const Expr *Expressions::read(const parser::OutputImpliedDo &Of) {
  return readItems<parser::Expr>(Of);
}

const Expr *Expressions::read(const Parts::Operand &Of) {
  return std::visit([&](const auto *Node) { return read(*Node); }, Of);
}

const Expr *Expressions::read(const parser::Variable &Of) {
  if (const auto *Variable = boxed<parser::Designator>(Of.u))
    return read(*Variable);
  Expr &New = add(untyped(), Of.GetSource());
  if (const semantics::SomeExpr *Analysed = typed(Of)) {
    // Any function's result is parsed as a variable in an `associate`.
    if (evaluate::IsObjectPointer(*Analysed))
      New.Kind = Opaque{"a function's result as a variable"};
    else
      New.Kind = reference(*boxed<parser::FunctionReference>(Of.u));
    New.Ty = Known.typeOf(Analysed->GetType());
    New.Rank = std::max(Analysed->Rank(), 0);
  }
  return &New;
}

const Expr *Expressions::read(const parser::Designator &Of) {
  const auto *Substring = std::get_if<parser::Substring>(&Of.u);
  if (!Substring)
    return read(std::get<parser::DataRef>(Of.u));
  const auto &[String, Range] = Substring->t;
  const Expr *Whole = read(String);
  Expr &New = add(
      Part{Whole, within(std::get<0>(Range.t)), within(std::get<1>(Range.t))},
      withBrackets(sourceOf(String)));
  New.Ty = {Category::Character, Whole->Ty.Kind};
  New.Rank = Whole->Rank;
  return &New;
}

const Expr *Expressions::read(const parser::DataRef &Of) {
  if (const auto *Whole = std::get_if<parser::Name>(&Of.u))
    return read(*Whole);
  if (const auto *Member = boxed<parser::StructureComponent>(Of.u))
    return read(*Member);
  if (const auto *Element = boxed<parser::ArrayElement>(Of.u))
    return read(*Element);
  return &add(Opaque{"a coindexed object"}, sourceOf(Of));
}

const Expr *Expressions::read(const parser::Name &Of) {
  const Symbol *Named = symbolOf(Of);
  if (!Named || Named->Is == Symbol::Kind::Other || Context.HasError(Of))
    return &add(untyped(), Of.source);
  // Flang unrolls an implied do, and leaves the values of its last turn.
  Doubts += Of.symbol->owner().kind() == semantics::Scope::Kind::ImpliedDos;
  Expr &New = add(Name{Named}, Of.source);
  New.Ty = Named->Ty;
  New.Rank = Named->rank();
  return &New;
}

const Expr *Expressions::read(const parser::StructureComponent &Of) {
  const Expr *Whole = read(Of.base);
  Expr &New = add(untyped(), parser::CharBlock(sourceOf(Of.base).begin(),
                                               Of.component.source.end()));
  if (!Of.component.symbol || as<Opaque>(Whole))
    return &New;
  New.Rank = Whole->Rank;
  if (const auto *Inquiry =
          Of.component.symbol->detailsIf<semantics::MiscDetails>()) {
    if (Inquiry->kind() == semantics::MiscDetails::Kind::ComplexPartRe ||
        Inquiry->kind() == semantics::MiscDetails::Kind::ComplexPartIm) {
      New.Kind = Part{Whole};
      New.Ty = {Category::Real, Whole->Ty.Kind};
    }
    return &New;
  }

  const Symbol &Member = Known.symbolOf(*Of.component.symbol);
  // An inherited component is one of the parent component.
  const DerivedType *Holder = Whole->Ty.Derived;
  for (; Holder && !llvm::is_contained(Holder->Components, &Member);
       Holder = Holder->Extends) {
    if (!Holder->Extends)
      return &New;
    const Symbol *Parent = Holder->Components.front();
    Whole =
        &Known.add({Component{Whole, Parent}, Whole->At,
                    Whole->Text + "%" + Parent->Name, Parent->Ty, Whole->Rank});
  }
  if (Holder)
    New.Kind = Component{Whole, &Member};
  New.Ty = Member.Ty;
  New.Rank = std::max(Whole->Rank, Member.rank());
  return &New;
}

const Expr *Expressions::read(const parser::ArrayElement &Of) {
  ArrayRef Made{read(Of.base)};
  const auto *Member = as<Component>(Made.Array);
  const auto *Whole = as<Name>(Made.Array);
  const Symbol *Array = Member  ? Member->Selected
                        : Whole ? Whole->Named
                                : nullptr;
  int Rank = Member ? Member->Object->Rank : 0;
  for (const parser::SectionSubscript &Each : Of.subscripts) {
    if (const auto *Range = std::get_if<parser::SubscriptTriplet>(&Each.u)) {
      const auto &[Lower, Upper, Stride] = Range->t;
      Made.Subscripts.push_back(
          {nullptr, within(Lower), within(Upper), within(Stride)});
      ++Rank;
    } else {
      Made.Subscripts.push_back({within(std::get<parser::IntExpr>(Each.u))});
      Rank += Made.Subscripts.back().Index->Rank;
    }
  }
  Expr &New = add(untyped(), withBrackets(sourceOf(Of.base)));
  if (Array && Array->Dimensions.size() == Made.Subscripts.size())
    New.Kind = Made;
  New.Ty = Made.Array->Ty;
  New.Rank = Rank;
  return &New;
}

Expressions::Kinds Expressions::reference(const parser::FunctionReference &Of) {
  std::optional<Call> Made = Called.read(Of.v, /*OfSubroutine=*/false);
  if (!Made)
    return Opaque{"a call that Flang cannot resolve"};
  // gfortran may make a call that Flang folds away, as in `size([f(x)])`.
  Doubts += Made->Callee != nullptr;
  // The two lay out a derived type differently.
  Doubts += !Made->Callee &&
            (Made->Written == "storage_size" || Made->Written == "sizeof" ||
             Made->Written == "c_sizeof") &&
            Made->Arguments.front()->Ty.Derived;
  return std::move(*Made);
}

} // namespace shingle::compiler::fortran
