/// \file
/// Folding never drops an operand that could have an effect.
#include "Builder.h"

#include "Compiler/IR/Queries.h"

namespace shingle::compiler::fortran {

using ir::BinaryOp;
using ir::Conversion;

std::optional<int64_t> literalOf(Node N) {
  const auto *Literal = ir::as<ir::Integer>(N);
  return Literal ? std::optional(Literal->Value) : std::nullopt;
}

Builder::Builder(ir::Module &Out)
    : Out(Out), Void(Out.Basic.Void), Long(Out.Basic.Long),
      Byte(Out.Basic.Byte) {}

const ir::Type *Builder::leadingTo(ir::TypeKind Kind, const ir::Type *Element) {
  const ir::Type *&Known = Derived[{Kind, Element}];
  if (!Known)
    Known = Out.addType({.Kind = Kind, .Bytes = 8, .Element = Element});
  return Known;
}

const ir::Type *Builder::pointerTo(const ir::Type *Element) {
  return leadingTo(ir::TypeKind::Pointer, Element);
}

const ir::Type *Builder::referenceTo(const ir::Type *Element) {
  return leadingTo(ir::TypeKind::Reference, Element);
}

Node Builder::variable(const ir::Symbol *Named) {
  return object(ir::Variable{Named}, Named->Ty->referred());
}

Node Builder::load(Node Object) {
  return Object->Designates ? value(ir::Load{Object}, Object->Ty) : Object;
}

Node Builder::addressOf(Node Object) {
  return value(ir::AddressOf{Object}, pointerTo(Object->Ty));
}

Node Builder::deref(Node Pointer) {
  return object(ir::Deref{Pointer}, Pointer->Ty->Element);
}

Node Builder::member(Node Object, const ir::Field *Selected) {
  return object(ir::Member{Object, Selected}, Selected->Ty);
}

Node Builder::temporary(Node Value) {
  return object(ir::Temporary{Value}, Value->Ty);
}

Node Builder::retype(Node Pointer, const ir::Type *Element) {
  return Pointer->Ty->Element->sameAs(Element)
             ? Pointer
             : value(ir::Convert{Conversion::Retype, Pointer},
                     pointerTo(Element));
}

Node Builder::null(const ir::Type *Pointer) {
  return value(ir::Convert{Conversion::Null, integer(0)}, Pointer);
}

Node Builder::allocate(const ir::Type *Element) {
  const ir::Type *Pointer = pointerTo(Element);
  return value(ir::Slice{value(ir::Allocate{}, Pointer), integer(INT64_MAX)},
               Pointer);
}

Node Builder::bound(Node Evaluated) {
  return Out.make(ir::Bound{{Evaluated}}, At, Evaluated->Ty,
                  Evaluated->Designates);
}

Node Builder::alias(Node Value) {
  if (const auto Known = literalOf(Value))
    return integer(*Known, Value->Ty);
  return value(ir::Convert{Conversion::Same, Value}, Value->Ty);
}

Node Builder::unknown(const ir::Type *Ty, ir::Nodes Operands) {
  std::erase(Operands, nullptr);
  return value(ir::Unknown{std::move(Operands)}, Ty);
}

Node Builder::convert(Node Value, const ir::Type *Ty) {
  const ir::Type *From = Value->Ty;
  if (From->sameAs(Ty))
    return Value;
  if (!From->isInteger() || !Ty->isInteger() || From->Digits != Ty->Digits)
    return value(ir::Convert{Conversion::Other, Value}, Ty);
  if (const auto Known = literalOf(Value); Known && From->Bits <= Ty->Bits)
    return integer(*Known, Ty);
  return value(ir::Convert{Ty->Digits == ir::IntegerKind::Boolean
                               ? Conversion::Same
                               : Conversion::Integer,
                           Value},
               Ty);
}

Node Builder::integer(int64_t Value, const ir::Type *Ty) {
  return value(ir::Integer{Value}, Ty ? Ty : Long);
}

Node Builder::binary(BinaryOp Op, Node Left, Node Right) {
  const auto A = literalOf(Left), B = literalOf(Right);
  int64_t Result = 0;
  if (A && B &&
      (Op == BinaryOp::Add ? !__builtin_add_overflow(*A, *B, &Result)
       : Op == BinaryOp::Subtract
           ? !__builtin_sub_overflow(*A, *B, &Result)
           : Op == BinaryOp::Multiply &&
                 !__builtin_mul_overflow(*A, *B, &Result)))
    return integer(Result);
  if (A && B && Op == BinaryOp::Maximum)
    return integer(std::max(*A, *B));
  if (A && B && Op == BinaryOp::Greater)
    return integer(*A > *B);
  if (A && B && Op == BinaryOp::NotEqual)
    return integer(*A != *B);
  const auto Widened = [&](Node Side) {
    return Side->Ty->isInteger() ? wide(Side) : Side;
  };
  return value(ir::Binary{Op, Widened(Left), Widened(Right)}, Long);
}

Node Builder::add(Node Left, Node Right) {
  return literalOf(Left) == 0    ? wide(Right)
         : literalOf(Right) == 0 ? wide(Left)
                                 : binary(BinaryOp::Add, Left, Right);
}

Node Builder::subtract(Node Left, Node Right) {
  return literalOf(Right) == 0 ? wide(Left)
                               : binary(BinaryOp::Subtract, Left, Right);
}

Node Builder::multiply(Node Left, Node Right) {
  for (const auto &[One, Other] : {std::pair(Left, Right), {Right, Left}}) {
    if (literalOf(One) == 1)
      return wide(Other);
    if (literalOf(One) == 0 && !mayHaveSideEffects(Other))
      return integer(0);
  }
  return binary(BinaryOp::Multiply, Left, Right);
}

Node Builder::notNegative(Node Value) {
  return binary(BinaryOp::Maximum, Value, integer(0));
}

Node Builder::truth(Node Pointer) {
  return value(ir::Convert{Conversion::Truth, Pointer}, Long);
}

Node Builder::negation(Node Truth) {
  return value(ir::Unary{ir::UnaryOp::Not, Truth}, Truth->Ty);
}

Node Builder::choice(Node Test, Node Then, Node Else) {
  if (const auto Known = literalOf(Test))
    return *Known ? Then : Else;
  return value(ir::Choice{Test, Then, Else}, Then->Ty);
}

Node Builder::choiceAmong(Node Index, const ir::Nodes &Values) {
  Node Chosen = Values.back();
  for (int64_t I = std::ssize(Values) - 1; I-- > 0;)
    Chosen = choice(binary(BinaryOp::NotEqual, Index, integer(I)), Chosen,
                    Values[I]);
  return Chosen;
}

Node Builder::assign(Node Target, Node Value) {
  return value(ir::Assign{.Target = Target,
                          .Value = convert(Value, Target->Ty),
                          .Unordered = true},
               Target->Ty);
}

Node Builder::declare(const ir::Symbol *Named, Node Value) {
  return statement(ir::Declare{Named, Value});
}

Node Builder::block(ir::Nodes Statements) {
  std::erase(Statements, nullptr);
  return statement(ir::Block{std::move(Statements)});
}

Node Builder::branch(Node Test, Node Then, Node Else) {
  return statement(ir::If{.Test = Test, .Then = Then, .Else = Else});
}

Node Builder::sequence(ir::Nodes Steps) {
  std::erase(Steps, nullptr);
  if (Steps.empty())
    return unknown(Void);
  const Node Last = Steps.back();
  if (Steps.size() == 1 && Last->Ty)
    return Last;
  return Out.make(ir::Sequence{std::move(Steps)}, At,
                  Last->Ty ? Last->Ty : Void, Last->Designates);
}

Node Builder::let(ir::Nodes Values, Node Body) {
  if (Values.empty())
    return Body;
  return Out.make(ir::Let{std::move(Values), Body}, At,
                  Body->Ty ? Body->Ty : Void, Body->Designates);
}

Node Builder::rarely(Node Test, Node Then) {
  return literalOf(Test) == 0
             ? nullptr
             : statement(ir::If{.Test = Test, .Then = Then, .Rare = true});
}

Node Builder::unsupported(std::string Message, std::string Remedy,
                          const ir::Type *Ty, ir::Nodes Within) {
  return value(ir::Unsupported{Reason::Unsupported, std::move(Message),
                               std::move(Remedy), std::move(Within)},
               Ty);
}

} // namespace shingle::compiler::fortran
