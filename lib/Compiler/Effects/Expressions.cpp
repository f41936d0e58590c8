/// \file
/// Evaluates the operands of each expression, and leaves the arithmetic to
/// IntegerArithmetic, Addressing and Operators.
#include "Compiler/Effects/Expressions.h"
#include "Compiler/Effects/ControlFlow.h"
#include "Compiler/Effects/Formulas.h"
#include "Compiler/Effects/Operators.h"

namespace shingle::compiler {
namespace {

/// The value, and then the target's address.
std::vector<Value> evaluateSides(Context &C, const ir::Node *Value,
                                 const ir::Node *Target, bool Unordered) {
  if (Unordered && Value)
    return evaluateAll(C, {Value, Target});
  return {Value ? evaluate(C, Value) : compiler::Value{.Int = Term(1)},
          evaluate(C, Target)};
}

std::optional<Term> askCommunicator(Context &C, const Value &Given,
                                    Opcode Question) {
  const AtomRef Communicator =
      Given.Int ? Given.Int->atom() : addressOf(Given.pointee());
  if (!Communicator)
    return std::nullopt;
  return C.Record.evaluated(
      {.Op = {Question},
       .Operands = {Communicator},
       .ValueType = Atom::Type::Int,
       .NonNegative = true,
       .MayTrap = {Trap::Kind::Communicator, Communicator->Id}});
}

} // namespace

std::optional<Term> test(Context &C, const ir::Node *Condition) {
  const Value Tested = evaluate(C, Condition);
  if (Tested.Pointer) {
    // A row that the region has made is there, unlike what `malloc` gives.
    if (Tested.slot() && Tested.Int)
      return 1;
    const AtomRef Pointer = addressOf(*Tested.Pointer);
    if (Pointer && Pointer->is(Opcode::Null))
      return 0;
    return Pointer ? std::optional(logicalNot(logicalNot(Pointer)))
                   : std::nullopt;
  }
  auto Truth = C.Integers.exact(Tested.Int, Condition->Ty);
  if (!Truth)
    return Truth;
  if (const auto Known = Truth->constant())
    return Term(*Known != 0).withAssumptionsOf(*Truth);
  if (const AtomRef Only = Truth->atom();
      Only && (Only->isComparison() || Only->is(Opcode::Not)))
    return Truth;
  return compare(*Truth, Opcode::NotEqual, 0);
}

std::vector<Value> evaluateAll(Context &C, const ir::Nodes &Operands) {
  std::vector<Value> Values;
  std::set<SlotId> Contested;
  for (const ir::Node *Each : Operands) {
    const ScalarTracker::Watch Changes(C.Scalars);
    Values.push_back(evaluate(C, Each));
    for (const SlotId Id : Changes.Written)
      if (Id.Variable && std::ranges::any_of(Operands, [&](const auto *Other) {
            return Other != Each && !ir::is<ir::Variable>(Other) &&
                   mentions(Other, Id.Variable);
          }))
        Contested.insert(Id);
  }
  for (size_t I = 0; I < Operands.size() && !Contested.empty(); ++I) {
    for (const SlotId Id : Contested)
      C.Now.Slots[Id] = {};
    Values[I] = evaluate(C, Operands[I]);
  }
  return Values;
}

Value evaluateWith(Context &C, const ir::Nodes &Operands,
                   std::vector<Value> Values, const ir::Node *Body) {
  // A callback may come to the same call again, with other values.
  const auto Exchange = [&] {
    for (size_t I = 0; I < Operands.size(); ++I)
      std::swap(C.Bindings[Operands[I]], Values[I]);
  };
  Exchange();
  Value Result = evaluate(C, Body);
  Exchange();
  return Result;
}

Value transfer(Context &, const ir::Node *, const ir::Integer &Literal) {
  return {.Int = Term(Literal.Value)};
}

Value transfer(Context &, const ir::Node *, const ir::Real &) { return {}; }

Value transfer(Context &C, const ir::Node *N,
               const ir::NamedConstant &Constant) {
  using enum ir::ConstantKind;
  const auto Spelled = C.Visible.spell(*N, vantage(C));
  if (!Spelled)
    return evaluate(C, Constant.Expansion);
  const bool IsSentinel = Constant.Kind == Null || Constant.Kind == OfMpi ||
                          Constant.Kind == InPlace;
  const AtomRef Named = makeAtom(
      {.Op = {Opcode::Verbatim, Spelled->Text},
       .ValueType = atomType(N->Ty),
       .NonNegative = Constant.Kind == Size || Constant.Value.value_or(-1) >= 0,
       .Compound = Spelled->Compound,
       .Constant = Constant.Kind,
       .In = {IsSentinel ? Allocation::Kind::Nowhere
                         : Allocation::Kind::Unknown}});
  if (Constant.Value > 0)
    C.Integers.notePositive(Named);
  return N->Ty->isPointer()
             ? Value::to(C.Address.pointedAt(Named, N->Ty->Element))
             : Value{.Int = Named};
}

Value transfer(Context &, const ir::Node *, const ir::ConstantData &) {
  return Value::to(LValue::constantData());
}

Value transfer(Context &C, const ir::Node *, const ir::Variable &Name) {
  return Value::to(C.Vars.locate(Name.Named));
}

Value transfer(Context &C, const ir::Node *, const ir::Self &) {
  return Value::to(C.Run.Frames.back().Self);
}

Value transfer(Context &C, const ir::Node *, const ir::Unknown &Opaque) {
  evaluateAll(C, Opaque.Operands);
  return {};
}

Value transfer(Context &C, const ir::Node *N, const ir::Load &Load) {
  return C.Mem.load(locate(C, Load.From), N->Ty, N->At);
}

Value transfer(Context &C, const ir::Node *N, const ir::Deref &Deref) {
  return Value::to(C.Address.viewAs(locate(C, Deref.Pointer), N->Ty));
}

Value transfer(Context &C, const ir::Node *, const ir::AddressOf &Address) {
  return evaluate(C, Address.Object);
}

Value transfer(Context &C, const ir::Node *N, const ir::Member &Member) {
  return Value::to(
      C.Mem.field(locate(C, Member.Object), Member.Selected, N->At));
}

Value transfer(Context &C, const ir::Node *N, const ir::Element &Element) {
  const Value First = evaluate(C, Element.First);
  const auto Index = number(C, Element.Index);
  const auto At = [&](const std::optional<Term> &By) {
    return C.Address.viewAs(C.Address.advance(First.pointee(), N->Ty, By),
                            N->Ty);
  };
  if (!Element.Checked || !Index || !First.Int)
    return Value::to(At(Index));
  // Where the check fails the program does not load, so neither may a term.
  LValue Checked = At(Index->assuming({*First.Int - *Index, 1, INT64_MAX}));
  Checked.Offset = At(Index).Offset;
  return Value::to(Checked);
}

Value transfer(Context &C, const ir::Node *N, const ir::Assign &Assign) {
  const auto Sides =
      evaluateSides(C, Assign.Value, Assign.Target, Assign.Unordered);
  const Value New = Assign.Truncates ? Value() : Sides[0];
  C.Mem.store(Sides[1].pointee(), Assign.Target->Ty, New, N->At);
  return N->Designates ? Value::to(Sides[1].pointee()) : New;
}

Value transfer(Context &C, const ir::Node *N, const ir::Update &Update) {
  const auto Sides =
      evaluateSides(C, Update.Value, Update.Target, Update.Unordered);
  const LValue Where = Sides[1].pointee();
  const ir::Type *Ty = Update.Target->Ty;
  const Value Old = C.Mem.load(Where, Ty, N->At);
  Value Operand = Old;
  Operand.Int = C.Integers.convert(Old.Int, Ty, Update.OperandType);
  Value New = applyOperator(
      C, Update.Op, {Operand, Update.OperandType},
      {Sides[0], Update.Value ? Update.Value->Ty : C.Program.Basic.Int});
  New.Int = Update.Truncates
                ? std::nullopt
                : C.Integers.convert(New.Int, Update.ResultType, Ty);
  C.Mem.store(Where, Ty, New, N->At);
  return N->Designates ? Value::to(Where) : Update.GivesOldValue ? Old : New;
}

Value transfer(Context &C, const ir::Node *N, const ir::Convert &Convert) {
  if (Convert.How == ir::Conversion::Truth)
    return {.Int = test(C, Convert.Operand)};
  Value Converted = convert(C, evaluate(C, Convert.Operand), N);
  if (Convert.How == ir::Conversion::Other)
    Converted.Int = roundedValue(C, N);
  return Converted;
}

Value transfer(Context &C, const ir::Node *, const ir::Unary &Unary) {
  using enum ir::UnaryOp;
  if (Unary.Op == Not) {
    const auto Truth = test(C, Unary.Operand);
    return {.Int = Truth ? std::optional(logicalNot(*Truth)) : std::nullopt};
  }
  const Value Given = evaluate(C, Unary.Operand);
  if (Unary.Op == Rank || Unary.Op == Ranks)
    return {.Int = askCommunicator(
                C, Given, Unary.Op == Rank ? Opcode::Rank : Opcode::Ranks)};
  if (!Given.Int || Unary.Op == Length)
    return {.Int = Given.Int};
  return {.Int = (Unary.Op == Negate ? 0 : -1) - *Given.Int};
}

Value transfer(Context &C, const ir::Node *N, const ir::Binary &Binary) {
  std::vector<Value> Both = evaluateAll(C, {Binary.Left, Binary.Right});
  if (Binary.Left->Ty->is(ir::TypeKind::Real))
    return {.Int = compareWithFormula(C, N)};
  if (Binary.Op == ir::BinaryOp::ShiftLeft ||
      Binary.Op == ir::BinaryOp::ShiftRight)
    Both[1].Int = C.Integers.exact(Both[1].Int, Binary.Right->Ty);
  return applyOperator(C, Binary.Op, {Both[0], Binary.Left->Ty},
                       {Both[1], Binary.Right->Ty});
}

Value transfer(Context &C, const ir::Node *N, const ir::Choice &Choice) {
  const SlotId Result = C.Run.temporary(N);
  branch(
      C, test(C, Choice.Test),
      [&] { C.Mem.create(Result, evaluate(C, Choice.Then)); },
      [&] { C.Mem.create(Result, evaluate(C, Choice.Else)); });
  return C.Vars.valueOf(Result);
}

Value transfer(Context &C, const ir::Node *, const ir::Select &Select) {
  const auto Test = test(C, Select.Test), Then = number(C, Select.Then),
             Else = number(C, Select.Else);
  return Test && Then && Else ? Value{.Int = select(*Test, *Then, *Else)}
                              : Value();
}

Value transfer(Context &C, const ir::Node *N, const ir::Extreme &Extreme) {
  const std::array Objects = {locate(C, Extreme.Left),
                              locate(C, Extreme.Right)};
  const auto Load = [&](const LValue &Where) {
    return C.Integers.exact(C.Mem.load(Where, N->Ty, N->At).Int, N->Ty);
  };
  const auto Left = Load(Objects[0]), Right = Load(Objects[1]);
  Value Picked;
  if (Left && Right) {
    Term Both =
        Extreme.Larger ? maximum(*Left, *Right) : minimum(*Left, *Right);
    // The generated code compares them as signed.
    for (const Term &Each : {*Left, *Right})
      if (atomType(N->Ty) == Atom::Type::WideUnsigned &&
          (!Each.isNonNegative() || Each.mayBeHuge() || Each.constant()))
        Both = Both.assuming({Each, 0, INT64_MAX});
    if (Both.size() <= MaxTermSize)
      Picked.Int = Both;
  }
  const SlotId Result = C.Run.temporary(N);
  C.Mem.noteEither(Result, Objects, N->Ty);
  return Value::to(C.Mem.create(Result, Picked));
}

Value transfer(Context &C, const ir::Node *, const ir::Sequence &Sequence) {
  Value Last;
  for (const ir::Node *Step : Sequence.Steps)
    Last = evaluate(C, Step);
  return Last;
}

Value transfer(Context &C, const ir::Node *, const ir::Let &Let) {
  std::vector<Value> Values;
  Values.reserve(Let.Values.size());
  for (const ir::Node *Each : Let.Values)
    Values.push_back(evaluate(C, Each));
  return evaluateWith(C, Let.Values, std::move(Values), Let.Body);
}

Value transfer(Context &C, const ir::Node *, const ir::Bound &Bound) {
  assert(C.Bindings.contains(Bound.Value.Target) && "nothing binds the value");
  return C.Bindings[Bound.Value.Target];
}

} // namespace shingle::compiler
