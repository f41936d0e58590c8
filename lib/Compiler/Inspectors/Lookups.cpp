/// \file
/// A backward slice from the subscripts, and a rule of signs.
#include "Lookups.h"

#include "Translation.h"

namespace shingle::compiler {
namespace {

using inspector::Instruction;
using inspector::Op;
using ir::BinaryOp;
using ir::Node;

bool isReal(const Node *N) {
  return N->Ty && N->Ty->is(ir::TypeKind::Real) && !N->Ty->Complex;
}

ir::Purpose purposeOf(const Node *N) {
  return ir::is<ir::LibraryCall>(N) && N->Parts.size() > 1 && calleeOf(N)
             ? calleeOf(N)->Does
             : ir::Purpose::None;
}

bool convertsReal(const Node *N) {
  return (ir::is<ir::Convert>(N) || purposeOf(N) == ir::Purpose::Rounds) &&
         N->Ty->isInteger() && N->Ty->Digits == ir::IntegerKind::Number &&
         isReal(N->Parts[0]);
}

/// Whether \p N leaves all that it reads as it was.
bool changesNothing(const Node *N) {
  return !ir::contains(N, [](const Node *Part) {
    return Part->Ty && (targetOf(Part) || ir::is<ir::Call>(Part));
  });
}

/// The register that \p N declares or assigns, or null.
const ir::Symbol *registerSetBy(const Node *N) {
  const ir::Symbol *Named = ir::is<ir::Declare>(N)
                                ? ir::get<ir::Declare>(N).Named
                                : variableOf(targetOf(N));
  return Named && isRegister(Named) && Named->Ty->isArithmetic() ? Named
                                                                 : nullptr;
}

const Lookups &lookupsAround(Translation &T, const Node *N) {
  // What a front end has made up may stand in no function.
  const ir::Function *Function = pathTo(N).front()->Home;
  return T.LookupsIn.try_emplace(Function, Function).first->second;
}

/// \p Test as `Left < Right` or `Left <= Right`.
struct Order {
  const Node *Left, *Right;
  bool Strict;
};

std::optional<Order> orderIn(const Node *Test) {
  const auto *Both = ir::as<ir::Binary>(asWritten(Test));
  if (!Both || Both->Op < BinaryOp::Less || Both->Op > BinaryOp::GreaterEqual ||
      !changesNothing(Test))
    return std::nullopt;
  const bool Strict =
      Both->Op == BinaryOp::Less || Both->Op == BinaryOp::Greater;
  return Both->Op >= BinaryOp::Greater ? Order{Both->Right, Both->Left, Strict}
                                       : Order{Both->Left, Both->Right, Strict};
}

const ir::Symbol *loadedRegister(const Node *N) {
  const ir::Symbol *Named = ir::is<ir::Load>(N) ? variableOf(N) : nullptr;
  return Named && isRegister(Named) && !Named->Ty->isReference() ? Named
                                                                 : nullptr;
}

/// Whether \p N is `x - low`, in the statement after `if (x < low) x = low;`.
bool subtractsLowerClamp(const Node *N, const ir::Binary &Both) {
  const Node *Statement = N;
  while (Statement->Parent &&
         (Statement->Parent->Ty ||
          ir::is<ir::Declare, ir::Declarations>(Statement->Parent)))
    Statement = Statement->Parent;
  const ir::Symbol *Named = loadedRegister(Both.Left);
  if (!Named || !ir::is<ir::Block>(Statement->Parent) ||
      Statement == Statement->Parent->Parts.front() ||
      mentions(Both.Right, Named))
    return false;
  // Nothing of its own statement may come between the clamp and the use.
  if (ir::contains(Statement, [&](const Node *Part) {
        return (targetOf(Part) || ir::is<ir::Call, ir::Declare>(Part)) &&
               !isWithin(N, Part);
      }))
    return false;
  const auto *Clamp = ir::as<ir::If>(
      std::ranges::find(Statement->Parent->Parts, Statement)[-1]);
  const auto Below =
      Clamp && !Clamp->Else ? orderIn(Clamp->Test) : std::nullopt;
  if (!Below)
    return false;
  const auto *Raises = ir::as<ir::Assign>(
      asWritten(ir::is<ir::Block>(Clamp->Then) && Clamp->Then->Parts.size() == 1
                    ? Clamp->Then->Parts[0]
                    : Clamp->Then));
  return Raises && variableOf(Raises->Target) == Named &&
         same(Below->Left, Both.Left) && same(Below->Right, Both.Right) &&
         same(Raises->Value, Both.Right);
}

Instruction notNegative() {
  return {Op::Below, 0, 0, {{}, constant(INT64_MAX)}};
}

Instruction bothSigns(Instruction Left, Instruction Right) {
  return Left.is(Op::Unknown) || Right.is(Op::Unknown)
             ? Instruction()
             : Instruction{
                   Op::Minimum, 0, 0, {std::move(Left), std::move(Right)}};
}

/// An element is data, whose load would void each plan. A scalar is taken for a
/// parameter, and its sign is that of its bits.
Instruction signOfObject(Translation &T, const Node *Object) {
  const ir::Symbol *Named = variableOf(Object);
  const int64_t Bytes = Object->Ty->Bytes.value_or(0);
  if (Named && Named->Ty->Const && Named->SoleValue.Target)
    return ir::is<ir::Real>(withoutConversions(Named->SoleValue.Target))
               ? notNegative()
               : Instruction();
  if ((Named && Named->Ty->Const && !Named->isAutomatic()) ||
      (Bytes != 4 && Bytes != 8) || Object->Ty->Volatile ||
      ir::contains(Object, ir::is<ir::Element>))
    return {};
  const Operand Found = evaluate(T, Object);
  if (Found.Register)
    return load(T, Found, Object->Ty, Object->At);
  const Instruction Negative = binary(
      Op::Less, {Op::Load, Bytes, /*Signed=*/1, {Found.Value}}, constant(0));
  return {Op::Add, 0, 0, {notNegative(), {Op::Multiply, 0, 0, {Negative, {}}}}};
}

Instruction signOf(Translation &T, const Node *N) {
  using enum ir::Purpose;
  if (ir::is<ir::Real, ir::Integer>(N))
    return (ir::is<ir::Real>(N) ? ir::get<ir::Real>(N).Digits.starts_with('-')
                                : ir::get<ir::Integer>(N).Value < 0)
               ? Instruction()
               : notNegative();
  if (!isReal(N))
    return {};
  if (ir::is<ir::Load>(N))
    return signOfObject(T, N->Parts[0]);
  if (purposeOf(N) == SquareRoot || purposeOf(N) == Magnitude)
    return notNegative();
  if (purposeOf(N) == Rounds || ir::is<ir::Convert, ir::FullExpression>(N))
    return N->Designates ? Instruction() : signOf(T, N->Parts[0]);
  const auto *Both = ir::as<ir::Binary>(N);
  const auto *Change = ir::as<ir::Update>(N);
  if (Both && Both->Op == BinaryOp::Subtract)
    return subtractsLowerClamp(N, *Both) ? notNegative() : Instruction();
  const BinaryOp Which = Both     ? Both->Op
                         : Change ? Change->Op
                                  : BinaryOp::Subtract;
  if (N->Parts.size() != 2 ||
      (Which != BinaryOp::Add && Which != BinaryOp::Multiply &&
       Which != BinaryOp::Divide))
    return {};
  Instruction Left =
      Change ? signOfObject(T, N->Parts[0]) : signOf(T, N->Parts[0]);
  return bothSigns(std::move(Left), signOf(T, N->Parts[1]));
}

/// A compiler that may reassociate can turn a zero into a tiny negative value,
/// which `floor` takes to -1.
Instruction rangeOfConversion(Instruction Sign, const ir::Type *To) {
  if (Sign.is(Op::Unknown) || !To->Signed || To->Bits > 64)
    return {};
  Instruction Whole = binary(Op::Subtract, std::move(Sign), constant(1));
  const int64_t Most = INT64_MAX >> (64 - To->Bits);
  return {Op::Minimum, 0, 0, {std::move(Whole), constant(Most)}};
}

} // namespace

Lookups::Lookups(const ir::Function *Function) {
  if (!Function)
    return;
  ir::Nodes Slice, Definitions;
  ir::walk(Function->body(), [&](const Node *N) {
    const auto *Part = ir::as<ir::Element>(N);
    const auto *Decayed = Part ? ir::as<ir::Convert>(Part->First) : nullptr;
    if (Part && !ir::is<ir::ElementsOf>(Part->First) &&
        !(Decayed && Decayed->How == ir::Conversion::Decay))
      Slice.push_back(Part->Index);
    if (registerSetBy(N))
      Definitions.push_back(N);
    return true;
  });
  if (!ir::contains(Function->body(), convertsReal))
    return;

  Symbols Reached;
  for (size_t Next = 0; Next < Slice.size(); ++Next)
    for (const ir::Symbol *Each : mentionedIn(Slice[Next]))
      if (Reached.insert(Each).second)
        for (const Node *Sets : Definitions)
          if (registerSetBy(Sets) == Each)
            Slice.push_back(Sets);
  for (const Node *Each : Slice) {
    const ir::Symbol *Named = registerSetBy(Each);
    if (Named && !Each->Parts.empty() && Named->Ty->is(ir::TypeKind::Real))
      Values.insert(ir::is<ir::Update>(Each) ? Each : Each->Parts.back());
    ir::walk(Each, [&](const Node *N) {
      if (convertsReal(N)) {
        Values.insert(N);
        Subscripts.insert(Named);
      }
      return true;
    });
  }
  Subscripts.erase(nullptr);
}

std::optional<Instruction> boundForLookup(Translation &T, const Node *N) {
  const bool Converts = convertsReal(N);
  if ((!Converts && !isReal(N)) || !lookupsAround(T, N).Values.contains(N) ||
      !changesNothing(ir::is<ir::Update>(N) ? N->Parts.back() : N))
    return std::nullopt;
  return T.settle(Converts ? rangeOfConversion(signOf(T, N->Parts[0]), N->Ty)
                           : signOf(T, N));
}

bool capsLookup(Translation &T, const Node *Test) {
  const auto Below = orderIn(Test);
  if (!Below || !Below->Left->Ty->isInteger() || !Below->Left->Ty->Signed)
    return false;
  const Symbols &Known = lookupsAround(T, Test).Subscripts;
  return Known.contains(loadedRegister(Below->Left)) ||
         Known.contains(loadedRegister(Below->Right));
}

/// In that arm the variable already has the value that this gives it.
void narrowLookup(Translation &T, const Node *Test, bool Holds) {
  if (!capsLookup(T, Test))
    return;
  auto [Left, Right, Strict] = *orderIn(Test);
  if (!Holds)
    std::swap(Left, Right);
  const int64_t Gap = Strict == Holds;
  const auto Narrow = [&](const Node *Side, Op Code, const Node *Other,
                          int64_t Shift) {
    if (!lookupsAround(T, Test).Subscripts.contains(loadedRegister(Side)))
      return;
    const Operand Home = evaluate(T, Side->Parts[0]);
    if (Home.Register > Operand::Unchanged)
      T.add({Op::Set,
             *Home.Register,
             0,
             {binary(Code, inRegister(*Home.Register),
                     binary(Op::Add, valueOf(T, Other), constant(Shift)))}});
  };
  Narrow(Left, Op::Minimum, Right, -Gap);
  Narrow(Right, Op::Maximum, Left, Gap);
}

} // namespace shingle::compiler
