/// \file
/// Constants and operators. Only integers and truths have values that the later
/// stages follow.
#include "Calls.h"
#include "Designators.h"
#include "Mpi.h"

namespace shingle::compiler::fortran {
namespace {

using ir::BinaryOp;

/// An element of a small table of integers, such as a stencil's offsets.
Node lookUpTable(Context &C, const ArrayRef &Element, const ir::Type *Ty) {
  constexpr size_t MaxEntries = 64;
  Builder &B = C.B;
  const Symbol *Table =
      as<Name>(Element.Array) ? wholeOf(Element.Array) : nullptr;
  const auto *List = Table ? as<Constructor>(Table->Value) : nullptr;
  if (!List || List->Values.empty() || List->Values.size() > MaxEntries ||
      !std::ranges::all_of(List->Values, [](const Expr *Each) {
        return Each->Constant.has_value();
      }))
    return nullptr;
  Node Index = B.integer(0);
  int64_t Stride = 1;
  for (int I = 0; I < Table->rank(); ++I) {
    const Dimension &Bounds = Table->Dimensions[I];
    if (!constantLower(Bounds))
      return nullptr;
    Index = B.add(
        Index, B.multiply(B.subtract(lowerIndex(C, Element.Subscripts[I].Index),
                                     B.integer(*constantLower(Bounds))),
                          B.integer(Stride)));
    Stride *= constantExtent(Bounds).value_or(std::ssize(List->Values));
  }
  ir::Nodes Values;
  for (const Expr *Each : List->Values)
    Values.push_back(B.integer(*Each->Constant, Ty));
  Index = B.alias(Index);
  return B.let({Index}, B.choiceAmong(B.bound(Index), Values));
}

/// A literal, or a part of a named constant.
Node lowerConstant(Context &C, const Expr *E) {
  const ir::Type *Ty = C.Typed.of(E);
  if (const Symbol *Root = rootOf(E);
      Root && Root->Is != Symbol::Kind::Constant)
    return C.B.unsupported("'" + Root->Name + "' is not a variable",
                           "use it above the pragma", Ty);
  if (const auto *Element = as<ArrayRef>(E); Element && E->Rank == 0)
    if (const Node Entry = lookUpTable(C, *Element, Ty))
      return Entry;
  ir::Nodes Subscripts;
  for (const Expr *Each : subscriptsOf(E))
    Subscripts.push_back(lowerReads(C, Each));
  return Subscripts.empty() && Ty->is(ir::TypeKind::Real)
             ? C.B.value(ir::Real{E->Text}, Ty)
             : C.B.unknown(Ty, std::move(Subscripts));
}

/// Fortran may evaluate either side of `.and.`, or both. A side without an
/// effect matters only if it decides the result.
Node lowerLogical(Context &C, const Expr *E, const Operation &Applied) {
  Builder &B = C.B;
  const ir::Type *Ty = C.Typed.of(E);
  const Node Left = B.convert(lowerValue(C, Applied.Operands[0]), Ty),
             Right = B.convert(lowerValue(C, Applied.Operands[1]), Ty);
  if (isImpure(E))
    return B.unknown(Ty, {B.value(ir::Repeat{Left}, B.Void),
                          B.value(ir::Repeat{Right}, B.Void)});
  return Applied.Op == Operator::And ? B.choice(Left, Right, B.integer(0, Ty))
                                     : B.choice(Left, B.integer(1, Ty), Right);
}

Node lowerPower(Context &C, const Expr *E, Node Base, Node Exponent) {
  Builder &B = C.B;
  const ir::Type *Ty = C.Typed.of(E);
  const auto Times = literalOf(Exponent);
  // A negative power of an integer is 0.
  if (!Times && literalOf(Base) == 2 && Ty->isInteger() && !isImpure(E))
    return B.choice(
        B.value(ir::Binary{BinaryOp::GreaterEqual, B.convert(Exponent, B.Long),
                           B.integer(0)},
                B.Long),
        B.value(ir::Binary{BinaryOp::ShiftLeft, B.integer(1, Ty),
                           B.convert(Exponent, Ty)},
                Ty),
        B.integer(0, Ty));
  if (!Times || *Times < 1 || *Times > 4 || isImpure(E))
    return B.unknown(Ty, {Base, Exponent});
  const Node Factor = B.convert(Base, Ty);
  Node Product = Factor;
  for (int64_t I = 1; I < *Times; ++I)
    Product = B.value(ir::Binary{BinaryOp::Multiply, Product, Factor}, Ty);
  return Product;
}

Node lowerOperation(Context &C, const Expr *E, const Operation &Applied) {
  using enum Operator;
  static const std::map<Operator, BinaryOp> Codes = {
      {Add, BinaryOp::Add},           {Subtract, BinaryOp::Subtract},
      {Multiply, BinaryOp::Multiply}, {Divide, BinaryOp::Divide},
      {Less, BinaryOp::Less},         {LessEqual, BinaryOp::LessEqual},
      {Greater, BinaryOp::Greater},   {GreaterEqual, BinaryOp::GreaterEqual},
      {Equal, BinaryOp::Equal},       {NotEqual, BinaryOp::NotEqual},
      {Equivalent, BinaryOp::Equal},  {NotEquivalent, BinaryOp::NotEqual}};
  Builder &B = C.B;
  const ir::Type *Ty = C.Typed.of(E);
  if (Applied.Op == And || Applied.Op == Or)
    return lowerLogical(C, E, Applied);
  ir::Nodes Values;
  for (const Expr *Each : Applied.Operands)
    Values.push_back(lowerValue(C, Each));
  if (Applied.Op == Brackets || Applied.Op == Plus)
    return B.alias(Values[0]);
  if (Applied.Op == Not)
    return B.negation(Values[0]);
  if (Applied.Op == Negate)
    return B.value(ir::Unary{ir::UnaryOp::Negate, Values[0]}, Values[0]->Ty);
  if (Applied.Op == Power)
    return lowerPower(C, E, Values[0], Values[1]);
  const ir::Type *Left = Values[0]->Ty;
  if (!Codes.contains(Applied.Op) || !Left->isArithmetic() ||
      !Values[1]->Ty->isArithmetic())
    return B.unknown(Ty, std::move(Values));

  // A comparison is made in the greater type of its sides.
  const ir::Type *Right = Values[1]->Ty;
  const ir::Type *Common = E->Ty.Is != Category::Logical ? Ty
                           : std::pair(!Left->isInteger(), Left->Bytes) <
                                   std::pair(!Right->isInteger(), Right->Bytes)
                               ? Right
                               : Left;
  return B.value(ir::Binary{Codes.at(Applied.Op), B.convert(Values[0], Common),
                            B.convert(Values[1], Common)},
                 Ty);
}

Node lowerByKind(Context &C, const Expr *E) {
  const ir::Type *Ty = C.Typed.of(E);
  if (const auto Present = C.Now.Elements.find(E);
      Present != C.Now.Elements.end() && !Present->second->Designates)
    return Present->second;
  if (const auto Given = C.Now.Values.find(wholeOf(E));
      Given != C.Now.Values.end())
    return Given->second;
  if (const Node OfMpi = lowerMpiConstant(C, E))
    return OfMpi;
  if (E->Constant)
    return C.B.integer(*E->Constant, Ty);
  if (isVariable(E))
    return C.B.load(lowerObject(C, E));
  if (const auto *Applied = as<Operation>(E))
    return lowerOperation(C, E, *Applied);
  if (const auto *Made = as<Call>(E))
    return lowerCall(C, *Made, E);
  if (const auto *Unknown = as<Opaque>(E))
    return C.B.unsupported(Unknown->What + " cannot be followed",
                           "compute it into a variable above the pragma", Ty);
  if (as<Constructor>(E) || as<ImpliedDo>(E))
    return C.B.unknown(Ty, {lowerReads(C, E)});
  return lowerConstant(C, E);
}

} // namespace

Node lowerValue(Context &C, const Expr *E) {
  const auto Here = placeOf(C, E);
  const Node Made = lowerByKind(C, E);
  C.ExprOrigins.emplace(Made, E);
  return Made;
}

Node lowerIndex(Context &C, const Expr *E, Node Default) {
  return E ? C.B.wide(lowerValue(C, E)) : Default;
}

} // namespace shingle::compiler::fortran
