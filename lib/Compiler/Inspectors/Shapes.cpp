/// \file
/// Each answer errs on the side of less being allowed.
#include "Shapes.h"

#include "Shared/InspectorCode.h"

namespace shingle::compiler {

using namespace ir;

namespace {

bool isQuietWithin(const Node *Code, const Function *Callee, int Depth) {
  constexpr int MaxDepth = 6;
  return Depth <= MaxDepth && !contains(Code, [&](const Node *N) {
           if (const Node *Target = targetOf(N)) {
             const Symbol *Own = localOf(Target);
             return !Own || Own->Owner != Callee;
           }
           if (const auto *Made = as<Call>(N))
             return !Made->Direct || !Made->Callee->Defined ||
                    !isQuietWithin(Made->Callee->body(), Made->Callee,
                                   Depth + 1);
           if (const auto *Other = as<Effect>(N))
             return Other->Kind != EffectKind::MayAbort &&
                    Other->Kind != EffectKind::SetsErrorCode;
           return (is<Touch>(N) && get<Touch>(N).Writes) ||
                  (is<Load>(N) &&
                   (N->Parts[0]->Ty->Volatile || N->Ty->Atomic)) ||
                  is<MpiCall, StridedTouch, Synchronize, Callback, Free, Move,
                     Construct, Finalize, Directive, Unsupported>(N);
         });
}

bool jumpsOut(const Node *N, bool InLoop, bool InSwitch) {
  if (const auto *Place = as<Label>(N);
      Place && (!InSwitch || !Place->Name.empty()))
    return true;
  if (const auto *Away = as<Jump>(N);
      Away && !(Away->Kind == JumpKind::Continue && InLoop) &&
      !(Away->Kind == JumpKind::Break && (InLoop || InSwitch)))
    return true;
  return std::ranges::any_of(N->Parts, [&](const Node *Part) {
    return jumpsOut(Part, InLoop || is<Loop, Breakable>(N),
                    InSwitch || is<Switch>(N));
  });
}

std::optional<int> relationOf(BinaryOp Op, bool Flipped) {
  using namespace inspector;
  switch (Op) {
  case BinaryOp::NotEqual:
    return Unequal;
  case BinaryOp::Less:
  case BinaryOp::LessEqual:
  case BinaryOp::Greater:
  case BinaryOp::GreaterEqual:
    return (Op == BinaryOp::LessEqual || Op == BinaryOp::GreaterEqual
                ? Inclusive
                : 0) |
           ((Op >= BinaryOp::Greater) != Flipped ? Greater : 0);
  default:
    return std::nullopt;
  }
}

/// Whether \p Use, of a variable, makes it a buffer of a blocking reduction.
bool isReduced(const Node *Use) {
  const Node *User = Use->Parent;
  if (!is<AddressOf>(User))
    return false;
  do
    User = User->Parent;
  while (is<Convert>(User));
  const mpi::Operation *Op =
      is<MpiCall>(User) ? get<MpiCall>(User).Op : nullptr;
  return Op && Op->isBlocking() &&
         (Op->Id == mpi::Op::Allreduce || Op->Id == mpi::Op::Reduce);
}

/// Whether \p Named is a residual or the like: a loop works it out, and its
/// address goes only to reductions, which keep no pointer to it.
bool isOnlyReduced(const Symbol *Named) {
  if (!Named->Ty->is(TypeKind::Real) || Named->Captured || !Named->Owner)
    return false;
  bool Accumulates = false, Reduced = false;
  const bool Escapes = contains(Named->Owner->body(), [&](const Node *N) {
    if (!is<Variable>(N) || get<Variable>(N).Named != Named)
      return is<Unsupported>(N);
    const Node *User = N->Parent;
    if (targetOf(User) == N) {
      const Node *Around = enclosing<Loop>(N);
      Accumulates = Accumulates || (Around && !contains(Around, is<MpiCall>));
      // In C++, the assignment designates the variable again.
      return User->Designates && !is<Load, Block, If, Loop>(User->Parent);
    }
    Reduced |= isReduced(N);
    return !isReduced(N) && !is<Load, Clause>(User);
  });
  return Accumulates && Reduced && !Escapes;
}

} // namespace

bool isRegister(const Symbol *Variable) {
  const Type *Ty = Variable->Ty;
  return Variable->isAutomatic() &&
         (Ty->isReference() ||
          ((!Variable->AddressTaken || isOnlyReduced(Variable)) &&
           !Ty->Volatile && !Ty->Atomic &&
           (Ty->is(TypeKind::Integer) || Ty->is(TypeKind::Real) ||
            Ty->isPointer())));
}

bool endsWithCode(const Symbol *Variable) {
  const Record *Layout = Variable->Ty->innermost()->Layout;
  return Variable->isAutomatic() && Layout &&
         (Layout->RunsCodeAtEnd || Layout->ClosesFile);
}

const Symbol *localOf(const Node *Object) {
  if (const auto *Name = as<Variable>(Object))
    return Name->Named->isAutomatic() && !Name->Named->Ty->isReference()
               ? Name->Named
               : nullptr;
  if (const auto *Part = as<Member>(Object))
    return Part->Selected->Ty->isReference() ? nullptr : localOf(Part->Object);
  const auto *First =
      is<Element>(Object) ? as<Convert>(get<Element>(Object).First) : nullptr;
  return First && First->How == Conversion::Decay ? localOf(First->Operand)
                                                  : nullptr;
}

Symbols assignedIn(const Node *Code) {
  Symbols Found;
  walk(Code, [&](const Node *N) {
    const Symbol *Named = is<Declare>(N) ? get<Declare>(N).Named
                          : targetOf(N)  ? localOf(targetOf(N))
                                         : nullptr;
    if (is<Variable>(N) && isReduced(N) && localOf(N) && isRegister(localOf(N)))
      Named = localOf(N);
    if (Named && Named->isAutomatic())
      Found.insert(Named);
    return true;
  });
  return Found;
}

Symbols mentionedIn(const Node *Code) {
  Symbols Found;
  walk(Code, [&](const Node *N) {
    if (is<Variable>(N))
      Found.insert(get<Variable>(N).Named);
    return true;
  });
  return Found;
}

bool isQuiet(const Node *Code) { return isQuietWithin(Code, nullptr, 0); }

bool asksTeamSize(const Node *N) {
  return is<LibraryCall>(N) && calleeOf(N)->Name == "omp_get_num_threads";
}

bool hasOuterJump(const Node *Code) { return jumpsOut(Code, false, false); }

std::optional<int64_t> constantOf(const Node *N) {
  if (const auto *Number = as<Integer>(N))
    return Number->Value;
  if (const auto *Named = as<NamedConstant>(N))
    return Named->Value;
  if (is<Load>(N) && is<Variable>(N->Parts[0]))
    return get<Variable>(N->Parts[0]).Named->Value;
  // These are small enough to mean the same in any type.
  const auto Small = [](const Node *Part) {
    const auto Value = constantOf(Part);
    return Value && *Value >= 0 && *Value < INT8_MAX ? Value : std::nullopt;
  };
  if (const auto *Other = as<Convert>(N);
      Other &&
      (Other->How == Conversion::Integer || Other->How == Conversion::Same) &&
      N->Ty->Digits != IntegerKind::Boolean)
    return Small(Other->Operand);
  const auto *Both = as<Binary>(N);
  const auto Left = Both ? Small(Both->Left) : std::nullopt,
             Right = Left ? Small(Both->Right) : std::nullopt;
  if (Right && Both->Op == BinaryOp::Subtract && *Left >= *Right)
    return *Left - *Right;
  if (Right && (Both->Op == BinaryOp::Add || Both->Op == BinaryOp::Multiply))
    return Both->Op == BinaryOp::Add ? *Left + *Right : *Left * *Right;
  return std::nullopt;
}

std::optional<int64_t> CountedLoop::trips() const {
  const auto From = constantOf(First), To = constantOf(Bound);
  if (!From || !To || Amount || Descends || Relation & inspector::Greater ||
      std::min(*From, *To) < (Relation & inspector::Unsigned ? 0 : INT32_MIN) ||
      std::max(*From, *To) > INT32_MAX)
    return std::nullopt;
  return std::max<int64_t>(*To - *From + (Relation & inspector::Inclusive), 0);
}

std::optional<CountedLoop> asCounted(const Node *N) {
  const auto *Parts = as<Loop>(N);
  const auto *Test = Parts && Parts->Test && Parts->Step && !Parts->TestSetup &&
                             Parts->LaterTests.empty()
                         ? as<Binary>(asWritten(Parts->Test))
                         : nullptr;
  const Symbol *Counter = Test && targetOf(asWritten(Parts->Step))
                              ? variableOf(targetOf(asWritten(Parts->Step)))
                              : nullptr;
  if (!Counter || !isRegister(Counter) || !Counter->Ty->isInteger() ||
      (Counter->Ty->Bits != 32 && Counter->Ty->Bits != 64) ||
      !Test->Left->Ty->isInteger() || Counter->Ty->Wraps)
    return std::nullopt;
  const bool Flipped = variableOf(Test->Left) != Counter;
  const auto Header = countedHeader(*Parts, Counter);
  const auto Relation = relationOf(Test->Op, Flipped);
  if (!Header || !Relation ||
      variableOf(Flipped ? Test->Right : Test->Left) != Counter)
    return std::nullopt;
  const CountedLoop Found{
      *Header, Counter, Flipped ? Test->Left : Test->Right,
      *Relation | (Test->Left->Ty->Signed ? 0 : inspector::Unsigned)};
  const Symbols Changed = assignedIn(Parts->Body);
  const bool MayWrap = !Counter->Ty->Signed && Found.Descends &&
                       (Found.Amount || *Relation != inspector::Greater);
  if (MayWrap || Changed.contains(Counter) || mentions(Found.Bound, Counter) ||
      !isQuiet(Found.Bound) ||
      (Found.Amount &&
       (!Found.Amount->Ty->isInteger() || mayHaveSideEffects(Found.Amount) ||
        contains(Found.Amount, is<Choice>))))
    return std::nullopt;
  return Found;
}

} // namespace shingle::compiler
