/// \file
/// Expressions: constants, conversions and operators.
#include "Translation.h"

#include "Support/Scoped.h"

namespace shingle::compiler {
namespace {

using inspector::Instruction;
using inspector::Op;
using ir::BinaryOp;
using ir::Conversion;
using ir::Node;

/// Like a pointer, but maybe wrapped in a record.
const ir::Type *pointeeOf(const ir::Type *Ty) {
  return containerKind(Ty) == ir::ContainerKind::Iterator
             ? Ty->Layout->ElementPointer->Element
             : Ty->pointee();
}

Instruction narrow(Instruction Value, const ir::Type *To) {
  if (To->Digits == ir::IntegerKind::Boolean)
    return binary(Op::NotEqual, std::move(Value), constant(0));
  if (To->Bits >= 64 || Value.is(Op::Unknown) ||
      (Value.is(Op::Constant) && Value.A >= 0 &&
       Value.A >> (To->Bits - 1) == 0))
    return Value;
  return {Op::Wrap, To->Bits, To->Signed, {std::move(Value)}};
}

Instruction convertInteger(Instruction Value, const ir::Type *From,
                           const ir::Type *To) {
  const bool Fits = From->Signed == To->Signed
                        ? From->Bits <= To->Bits
                        : To->Signed && From->Bits < To->Bits;
  return Fits && To->Digits != ir::IntegerKind::Boolean
             ? Value
             : narrow(std::move(Value), To);
}

Instruction advance(Translation &T, Instruction Pointer, Instruction By,
                    const ir::Type *Element) {
  Instruction Size = sizeOf(T, Element);
  if (By == constant(0))
    return Pointer;
  if (!Size.is(Op::Constant))
    By = binary(Op::Multiply, std::move(By), std::exchange(Size, constant(1)));
  return {Op::Index, Size.A, 0, {std::move(Pointer), std::move(By)}};
}

Instruction unknownOf(Translation &T, Instruction Left, Instruction Right) {
  T.discard(std::move(Left));
  T.discard(std::move(Right));
  return {};
}

struct Typed {
  Instruction Value;
  const ir::Type *Ty;
};

Instruction compute(Translation &T, BinaryOp Which, Typed Left, Typed Right,
                    const ir::Type *Result) {
  static const std::map<BinaryOp, Op> Codes = {
      {BinaryOp::Add, Op::Add},
      {BinaryOp::Subtract, Op::Subtract},
      {BinaryOp::Multiply, Op::Multiply},
      {BinaryOp::Divide, Op::Divide},
      {BinaryOp::Remainder, Op::Remainder},
      {BinaryOp::ShiftLeft, Op::ShiftLeft},
      {BinaryOp::ShiftRight, Op::ShiftRight},
      {BinaryOp::And, Op::And},
      {BinaryOp::Or, Op::Or},
      {BinaryOp::Xor, Op::Xor},
      {BinaryOp::Maximum, Op::Maximum},
      {BinaryOp::Minimum, Op::Minimum},
      {BinaryOp::Distance, Op::Subtract},
      {BinaryOp::Less, Op::Less},
      {BinaryOp::LessEqual, Op::LessEqual},
      {BinaryOp::Greater, Op::Less},
      {BinaryOp::GreaterEqual, Op::LessEqual},
      {BinaryOp::Equal, Op::Equal},
      {BinaryOp::NotEqual, Op::NotEqual}};
  const Op Code = Codes.at(Which);
  if (Which == BinaryOp::Greater || Which == BinaryOp::GreaterEqual ||
      Which == BinaryOp::Distance ||
      (Which == BinaryOp::Add && pointeeOf(Right.Ty)))
    std::swap(Left, Right);
  const ir::Type *Element = pointeeOf(Left.Ty);
  // A function of this file has a token for its address, and a real one too.
  const bool OfFunctions = Element && Element->is(ir::TypeKind::Procedure) &&
                           Left.Value != constant(0) &&
                           Right.Value != constant(0);
  if (!isTracked(Left.Ty) || !isTracked(Right.Ty) || !isTracked(Result) ||
      OfFunctions)
    return unknownOf(T, std::move(Left.Value), std::move(Right.Value));
  if (Element && Code == Op::Subtract && pointeeOf(Right.Ty))
    return binary(Op::Divide, binary(Code, Left.Value, Right.Value),
                  sizeOf(T, Element));
  if (Element && (Code == Op::Add || Code == Op::Subtract))
    return advance(T, std::move(Left.Value),
                   Code == Op::Add ? Right.Value
                                   : binary(Code, constant(0), Right.Value),
                   Element);
  Instruction Made =
      binary(Code, std::move(Left.Value), std::move(Right.Value));
  if (Made.is(Code) && Code >= Op::Divide && Code <= Op::LessEqual)
    Made.A = !Element && !Left.Ty->Signed;
  const bool MayWrap =
      Code == Op::ShiftLeft ||
      (Code <= Op::Multiply && (!Result->Signed || Result->Wraps));
  return MayWrap ? narrow(std::move(Made), Result) : Made;
}

Operand operandFor(Translation &, const Node *, const ir::Integer &Number) {
  return {constant(Number.Value)};
}

Operand operandFor(Translation &, const Node *, const ir::Real &) { return {}; }

Operand operandFor(Translation &T, const Node *,
                   const ir::NamedConstant &Named) {
  if (Named.Value || Named.Kind == ir::ConstantKind::Null)
    return {constant(Named.Value.value_or(0))};
  if (Named.Kind == ir::ConstantKind::OfMpi ||
      Named.Kind == ir::ConstantKind::InPlace)
    if (const auto Entry = T.Unit.Language.valueOf(Named))
      return {{Op::Symbol, static_cast<int64_t>(T.Unit.entryFor(*Entry))}};
  return evaluate(T, Named.Expansion);
}

Operand operandFor(Translation &T, const Node *, const ir::ConstantData &Data) {
  return {Data.Procedure ? functionAddress(T, Data.Procedure)
                         : T.settle(Instruction{Op::Fresh})};
}

Operand operandFor(Translation &T, const Node *N, const ir::Variable &Name) {
  return locate(T, N, Name.Named);
}

Operand operandFor(Translation &T, const Node *, const ir::Self &) {
  return {T.Self};
}

Operand operandFor(Translation &T, const Node *N, const ir::Unknown &Opaque) {
  for (const Node *Each : Opaque.Operands)
    translate(T, Each);
  return {!N->Designates && isHeldInMemory(N->Ty)
              ? T.settle(Instruction{Op::Fresh})
              : Instruction()};
}

Operand operandFor(Translation &T, const Node *N, const ir::Load &Read) {
  // A constant needs no address, and may have none.
  if (const auto *Name = ir::as<ir::Variable>(Read.From)) {
    const ir::Symbol *Named = Name->Named;
    if (Named->Value)
      return {constant(*Named->Value)};
    if (Named->Ty->Const && Named->Ty->is(ir::TypeKind::Real) &&
        !Named->Ty->Volatile)
      return {};
  }
  const Operand Object = T.settle(evaluate(T, Read.From));
  // A copy of a handle may be used to complete its request.
  if (isRequest(Read.From->Ty) && !ir::is<ir::Binary>(N->Parent) &&
      !Object.Register) {
    T.add({Op::Await, 0, 0, {Object.Value, constant(1)}});
    return {awaitedRequest()};
  }
  return {load(T, Object, Read.From->Ty, N->At)};
}

std::string elementName(const Node *Pointer) {
  Pointer = withoutConversions(Pointer);
  while (ir::is<ir::Element, ir::Binary, ir::Update, ir::Deref>(Pointer))
    Pointer = withoutConversions(Pointer->Parts[0]);
  return "[" + (ir::is<ir::Member>(Pointer)
                    ? ir::get<ir::Member>(Pointer).Selected->Name
                : variableOf(Pointer) ? variableOf(Pointer)->Name
                                      : "");
}

Operand operandFor(Translation &T, const Node *, const ir::Deref &Object) {
  const bool Walks = !ir::variableOf(Object.Pointer) || T.Loops > 0;
  return {.Value = valueOf(T, Object.Pointer),
          .Name = Walks ? elementName(Object.Pointer) : "*"};
}

Operand operandFor(Translation &T, const Node *N,
                   const ir::AddressOf &Address) {
  Instruction Found = valueOf(T, Address.Object);
  if (N->Ty->isPointer())
    return {std::move(Found)};
  // A pointer to a method is its address and an adjustment of the object's.
  const auto *Method = ir::as<ir::ConstantData>(Address.Object);
  const Instruction Pair = T.settle(Instruction{Op::Fresh});
  if (!Method || !Method->Procedure || !isHeldInMemory(N->Ty))
    return {isHeldInMemory(N->Ty) ? Pair : Instruction()};
  T.add({Op::Store, 8, 1, {Pair, std::move(Found)}});
  T.add({Op::Store, 8, 1, {binary(Op::Add, Pair, constant(8)), constant(0)}});
  return {Pair};
}

Operand operandFor(Translation &T, const Node *, const ir::Member &Part) {
  const Operand Object = evaluate(T, Part.Object);
  Operand Found =
      member(T, addressOf(T, Object, Part.Object->Ty), Part.Selected);
  if (Object.Name.starts_with('['))
    Found.Name = "[" + Found.Name;
  return Found;
}

Operand operandFor(Translation &T, const Node *N, const ir::Element &Part) {
  Operand First = evaluate(T, Part.First);
  First.Value = addressOf(T, First, Part.First->Ty);
  if (mayHaveSideEffects(Part.Index))
    First = T.settle(std::move(First));
  Instruction Index = valueOf(T, Part.Index);
  if (Part.Checked) {
    Index = T.settle(std::move(Index));
    T.branch({Op::LessEqual, /*Unsigned=*/1, 0, {First.Length, Index}},
             [&] { T.giveUp(N->At, "a subscript may throw an exception"); });
  }
  // An index that depends on data is still within its array.
  if (!First.Length.is(Op::Unknown) &&
      ir::contains(Part.Index, [](const Node *Each) {
        return !ir::is<ir::Integer, ir::NamedConstant>(Each);
      }))
    Index = {Op::Below, 0, 0, {std::move(Index), std::move(First.Length)}};
  return {.Value = advance(T, std::move(First.Value), std::move(Index), N->Ty),
          .Name = First.Name.starts_with('[') ? First.Name
                                              : elementName(Part.First),
          .IsAppended = ir::is<ir::Update>(withoutConversions(Part.Index))};
}

Operand operandFor(Translation &T, const Node *, const ir::ElementsOf &Row) {
  return elementsOf(T, Row.Container);
}

Operand operandFor(Translation &T, const Node *, const ir::Slice &Part) {
  Operand Made{T.settle(valueOf(T, Part.First))};
  Made.Length = T.settle(valueOf(T, Part.Length));
  if (Part.MayBeRest)
    Made.Length = {};
  return Made;
}

Operand operandFor(Translation &T, const Node *N, const ir::Assign &Store) {
  Instruction Value = T.settle(valueOf(T, Store.Value));
  const Operand Target = T.settle(evaluate(T, Store.Target));
  // Where a handle is a plain integer, only its value tells that it is one.
  if (const auto *Named = ir::as<ir::NamedConstant>(Store.Value);
      Named && Named->Name == "MPI_REQUEST_NULL" && !Target.Register)
    T.add({Op::Request, 0, 0, {Target.Value}});
  else
    store(T, Target, Store.Target->Ty, Value, N->At);
  return N->Designates ? Target
                       : Operand{Store.Truncates ? Instruction() : Value};
}

Operand operandFor(Translation &T, const Node *N, const ir::Update &Change) {
  const auto Sign = boundForLookup(T, N);
  const Typed By =
      Change.Value ? Typed{T.settle(valueOf(T, Change.Value)), Change.Value->Ty}
                   : Typed{constant(1), T.Unit.Program.Basic.Int};
  const ir::Type *Ty = Change.Target->Ty;
  Operand Target = T.settle(evaluate(T, Change.Target));
  const Instruction Old = T.settle(load(T, Target, Ty, N->At));
  const bool Converts = Ty->is(ir::TypeKind::Integer) &&
                        Change.OperandType->is(ir::TypeKind::Integer);
  Instruction New =
      compute(T, Change.Op,
              {Converts ? convertInteger(Old, Ty, Change.OperandType) : Old,
               Change.OperandType},
              By, Change.ResultType);
  New = T.settle(Converts ? convertInteger(New, Change.ResultType, Ty) : New);
  New = Sign.value_or(New);
  // A counter in memory would make each execution differ from the last.
  const Scoped Uncounted(T.Loops, T.Loops + 1);
  store(T, Target, Ty, New, N->At);
  return N->Designates ? Target
         : Change.GivesOldValue
             ? Operand{Old}
             : Operand{Change.Truncates ? Instruction() : New};
}

Operand decay(Translation &T, const Node *Array) {
  Operand Found = evaluate(T, Array);
  // Programs run on from one row of an array into the next.
  if (!ir::is<ir::Element, ir::Deref>(Array) && !Array->Ty->Open &&
      Array->Ty->Bytes && Array->Ty->Element->Bytes > 0)
    Found.Length = constant(*Array->Ty->Bytes / *Array->Ty->Element->Bytes);
  return Found;
}

Operand convertClass(Translation &T, const Node *N, const ir::Convert &Cast) {
  const auto Class = [](const ir::Type *Ty) {
    return Ty->isPointer() ? Ty->Element : Ty;
  };
  const ir::Type *From = Class(Cast.Operand->Ty), *To = Class(N->Ty);
  const bool Up = Cast.How == Conversion::ToBase;
  const auto Offset = Up ? offsetOfBase(From, To) : offsetOfBase(To, From);
  const Instruction Object = T.settle(valueOf(T, Cast.Operand));
  if (!Offset || *Offset == 0)
    return {Offset ? Object : Instruction()};
  // A null pointer stays null.
  return {binary(Op::Add, Object,
                 binary(Op::Multiply, binary(Op::NotEqual, Object, constant(0)),
                        constant(Up ? *Offset : -*Offset)))};
}

Operand operandFor(Translation &T, const Node *N, const ir::Convert &Cast) {
  const ir::Type *From = Cast.Operand->Ty;
  const bool Follows = isTracked(From) && !Cast.Operand->Designates;
  switch (Cast.How) {
  case Conversion::Same:
  case Conversion::FromIterator:
  case Conversion::Subobject:
    return evaluate(T, Cast.Operand);
  case Conversion::Reinterpret:
  case Conversion::Retype:
    if (N->Designates || N->Ty->isPointer())
      return {valueOf(T, Cast.Operand)};
    break;
  case Conversion::Decay:
    return decay(T, Cast.Operand);
  case Conversion::ToBase:
  case Conversion::ToDerived:
    return convertClass(T, N, Cast);
  case Conversion::Null:
    translate(T, Cast.Operand);
    return {constant(0)};
  case Conversion::Integer:
  case Conversion::Widen:
    if (Follows && isTracked(N->Ty))
      return {convertInteger(valueOf(T, Cast.Operand), From, N->Ty)};
    break;
  case Conversion::Truth:
    if (Follows)
      return {binary(Op::NotEqual, valueOf(T, Cast.Operand), constant(0))};
    break;
  case Conversion::Part:
    // Its size then reaches no further than that of the whole, once more.
    return {binary(Op::Add, valueOf(T, Cast.Operand),
                   {Op::Below, 0, 0, {{}, sizeOf(T, From)}})};
  case Conversion::Anywhere:
    return {{Op::Index, 1, 0, {valueOf(T, Cast.Operand), {}}}};
  case Conversion::Other:
    if (From->is(ir::TypeKind::Procedure))
      return {valueOf(T, Cast.Operand)};
    break;
  }
  return operandFor(T, N, ir::Unknown{{Cast.Operand}});
}

Operand operandFor(Translation &T, const Node *N, const ir::Unary &Parts) {
  if (Parts.Op == ir::UnaryOp::Length)
    return {evaluate(T, Parts.Operand).Length};
  const Typed Given{valueOf(T, Parts.Operand), Parts.Operand->Ty},
      Zero{constant(0), Parts.Operand->Ty};
  switch (Parts.Op) {
  case ir::UnaryOp::Negate:
    return {compute(T, BinaryOp::Subtract, Zero, Given, N->Ty)};
  case ir::UnaryOp::Complement:
    return {
        compute(T, BinaryOp::Subtract, {constant(-1), N->Ty}, Given, N->Ty)};
  case ir::UnaryOp::Not:
    return {compute(T, BinaryOp::Equal, Given, Zero, N->Ty)};
  default:
    return {{Parts.Op == ir::UnaryOp::Rank ? Op::Rank : Op::Ranks,
             0,
             0,
             {Given.Value}}};
  }
}

Operand operandFor(Translation &T, const Node *N, const ir::Binary &Both) {
  Instruction Left = valueOf(T, Both.Left);
  if (mayHaveSideEffects(Both.Right))
    Left = T.settle(std::move(Left));
  // A model may give an object where it means the object's address.
  const auto TypeOf = [&](const Node *Part) {
    return Part->Designates ? T.Unit.Program.Basic.Void : Part->Ty;
  };
  return {compute(T, Both.Op, {std::move(Left), TypeOf(Both.Left)},
                  {valueOf(T, Both.Right), TypeOf(Both.Right)}, N->Ty)};
}

Operand operandFor(Translation &T, const Node *, const ir::Choice &Either) {
  const int64_t Result = T.newRegister();
  const auto Take = [&](const Node *Arm, bool Holds) {
    return [&, Arm, Holds] {
      narrowLookup(T, Either.Test, Holds);
      T.add({Op::Set, Result, 0, {valueOf(T, Arm)}});
    };
  };
  T.branch(valueOf(T, Either.Test), Take(Either.Then, true),
           Take(Either.Else, false));
  return {inRegister(Result)};
}

Operand operandFor(Translation &T, const Node *N, const ir::Select &Either) {
  return operandFor(T, N, ir::Choice{Either.Test, Either.Then, Either.Else});
}

Operand operandFor(Translation &T, const Node *N, const ir::Extreme &Of) {
  const auto Get = [&](const Node *Part) {
    return T.settle(load(T, evaluate(T, Part), N->Ty, N->At));
  };
  const Instruction Left = Get(Of.Left), Right = Get(Of.Right);
  if (isHeldInMemory(N->Ty))
    return {};
  Instruction Chosen;
  if (isTracked(N->Ty) && (N->Ty->Signed || N->Ty->Bits < 64))
    Chosen = binary(Of.Larger ? Op::Maximum : Op::Minimum, Left, Right);
  const int64_t Result = T.newRegister();
  const auto Take = [&](const Instruction &Value) {
    return [&] { T.add({Op::Set, Result, 0, {Value}}); };
  };
  if (isTracked(N->Ty) && Chosen.is(Op::Unknown))
    T.branch({Op::Less, /*Unsigned=*/1, 0, {Left, Right}},
             Take(Of.Larger ? Right : Left), Take(Of.Larger ? Left : Right));
  else
    Take(Chosen)();
  return {.Register = Result};
}

Operand operandFor(Translation &T, const Node *, const ir::Sequence &All) {
  for (const Node *Each : std::span(All.Steps).first(All.Steps.size() - 1))
    translate(T, Each);
  return evaluate(T, All.Steps.back());
}

Operand operandFor(Translation &T, const Node *, const ir::Let &Parts) {
  for (const Node *Each : Parts.Values)
    T.Bindings[Each] = T.settle(evaluate(T, Each));
  return evaluate(T, Parts.Body);
}

Operand operandFor(Translation &T, const Node *, const ir::Bound &Earlier) {
  return T.Bindings.at(Earlier.Value.Target);
}

Operand operandFor(Translation &T, const Node *N, const ir::Call &Parts) {
  return call(T, N, Parts);
}

Operand operandFor(Translation &T, const Node *N,
                   const ir::LibraryCall &Parts) {
  return evaluateModel(T, N, Parts.Arguments, Parts.Model);
}

Operand operandFor(Translation &T, const Node *N, const ir::MpiCall &Parts) {
  return callMpi(T, N, Parts);
}

Operand operandFor(Translation &T, const Node *, const ir::Allocate &) {
  T.add({Op::Allocate});
  return {T.settle(Instruction{Op::Fresh})};
}

Operand operandFor(Translation &T, const Node *N, const ir::Temporary &Made) {
  const ir::Record *Layout = N->Ty->innermost()->Layout;
  if (Layout && (Layout->RunsCodeAtEnd || Layout->ClosesFile))
    T.giveUp(N->At, "the destructor of a temporary cannot be followed");
  Instruction Value = valueOf(T, Made.Value);
  if (!N->Designates || isHeldInMemory(N->Ty))
    return {std::move(Value)};
  const int64_t Own = T.newRegister();
  T.add({Op::Set, Own, 0, {std::move(Value)}});
  return {.Register = Own};
}

Operand operandFor(Translation &T, const Node *,
                   const ir::FullExpression &Full) {
  return evaluate(T, Full.Value);
}

template <class Kind>
  requires std::is_same_v<Kind, ir::Aggregate> ||
           std::is_same_v<Kind, ir::Construct>
Operand operandFor(Translation &T, const Node *N, const Kind &) {
  const Instruction Object = T.settle(Instruction{Op::Fresh});
  initialize(T, Object, N->Ty, N);
  return {isHeldInMemory(N->Ty) ? Object : Instruction()};
}

} // namespace

Operand evaluate(Translation &T, const Node *N) {
  if (const auto Fixed = T.FixedBounds.find(N); Fixed != T.FixedBounds.end())
    return {Fixed->second};
  if (const auto Found = T.Evaluated.find(N); Found != T.Evaluated.end())
    return Found->second;
  auto Bound = ir::is<ir::Update>(N) ? std::nullopt : boundForLookup(T, N);
  const UnorderedOperands Checked(T, N);
  Operand Found = std::visit(
      [&](const auto &Fields) -> Operand {
        if constexpr (requires { operandFor(T, N, Fields); })
          return operandFor(T, N, Fields);
        translate(T, N);
        return {};
      },
      N->Kind);
  if (Bound)
    T.discard(std::exchange(Found.Value, std::move(*Bound)));
  return Found;
}

bool hasValue(const Node *N) {
  return std::visit(
      [](const auto &Fields) {
        return requires(Translation &T) { operandFor(T, nullptr, Fields); };
      },
      N->Kind);
}

Instruction valueOf(Translation &T, const Node *N) {
  return N ? addressOf(T, evaluate(T, N), N->Ty) : Instruction();
}

} // namespace shingle::compiler
