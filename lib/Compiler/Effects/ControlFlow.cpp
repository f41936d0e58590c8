/// \file
/// The join of two states, slot by slot.
#include "Compiler/Effects/ControlFlow.h"

namespace shingle::compiler {
namespace {

/// One of two pointers to different objects, as in double buffering, if the
/// choice can be made before the work. In a loop of rounds it may differ from
/// round to round, as where the root sends from its own array.
std::optional<Value> choosePointer(const Context &C, const Term &Condition,
                                   const Value &Then, const Value &Else) {
  const auto Varies = [&](const Term &Each) {
    std::set<Counter> Loops = Each.counters();
    if (!C.Code.Phases.empty())
      Loops.erase(C.Loops.StripCounter);
    return !Loops.empty();
  };
  const LValue &A = *Then.Pointer, &B = *Else.Pointer;
  if (keyOf(A.Base) == keyOf(B.Base))
    return std::nullopt;
  std::vector<Term> Operands = {Condition};
  for (const Value *Each : {&Then, &Else}) {
    const LValue &Where = *Each->Pointer;
    const AtomRef Pointer = addressOf(Where);
    if (Each->Int || Where.Local || !Where.Base || !Pointer || !Where.Ty)
      return std::nullopt;
    Operands.emplace_back(Pointer);
  }
  const ir::Type *Ty = B.Ty->isVoid() ? B.Ty : A.Ty;
  if (A.Base->Id.size() + B.Base->Id.size() > MaxTermSize ||
      (!Ty->isVoid() && !A.Ty->sameAs(B.Ty)) ||
      std::ranges::any_of(Operands, Varies))
    return std::nullopt;
  return Value::to(C.Address.pointedAt(
      makeAtom({.Op = {Opcode::SelectAddress}, .Operands = Operands}), Ty));
}

Value choose(const Context &C, const Term &Condition, const Value &Then,
             const Value &Else) {
  if (Then.Int && Else.Int && !Else.Pointer && *Then.Int != *Else.Int) {
    const Term Either = select(Condition, *Then.Int, *Else.Int);
    return Either.size() > MaxTermSize ? Value() : Value{.Int = Either};
  }
  const auto Chosen = Then.Pointer && Else.Pointer
                          ? choosePointer(C, Condition, Then, Else)
                          : std::nullopt;
  return Chosen ? *Chosen : join(Else, Then);
}

} // namespace

void merge(Context &C, const State &Other,
           const std::optional<Term> &Condition) {
  if (Other.Dead)
    return;
  if (C.Now.Dead) {
    C.Now = Other;
    return;
  }
  for (const auto &[Id, Theirs] : Other.Slots)
    if (!C.Now.Slots.contains(Id))
      C.Now.Slots.emplace(Id, C.Vars.isOuter(Id) ? C.Vars.valueOf(Id) : Theirs);
  for (auto &[Id, Mine] : C.Now.Slots) {
    const auto Found = Other.Slots.find(Id);
    if (Found == Other.Slots.end() && !C.Vars.isOuter(Id))
      continue;
    const Value Theirs = Found != Other.Slots.end()
                             ? Found->second
                             : C.Vars.initialValue(Id.Variable);
    Mine = Condition ? choose(C, *Condition, Theirs, Mine) : join(Mine, Theirs);
  }
  std::erase_if(C.Now.Defined,
                [&](SlotId Id) { return !Other.Defined.contains(Id); });
}

void branch(Context &C, const std::optional<Term> &Condition,
            const Action &Then, const Action &Else, Counter ThenEnds,
            Counter ElseEnds) {
  if (const auto Known = Condition ? Condition->constant() : std::nullopt;
      Known && Condition->assumptions().empty())
    return *Known ? Then() : Else();
  State Before = C.Now;
  const GuardRef Outside = Before.Guards;
  C.Run.assume(Condition, ElseEnds);
  const GuardRef InThen = C.Now.Guards;
  Then();
  const State AfterThen = std::exchange(C.Now, std::move(Before));
  C.Run.assume(Condition ? std::optional(logicalNot(*Condition)) : std::nullopt,
               ThenEnds);
  const GuardRef InElse = C.Now.Guards;
  Else();
  C.Record.hoistCommonTraps(InThen, InElse, Outside);

  // After a jump from one arm, the other's condition goes on holding.
  const bool ThenJumps =
      AfterThen.Dead ? AfterThen.Jumped : AfterThen.Guards != InThen;
  const bool ElseJumps = C.Now.Dead ? C.Now.Jumped : C.Now.Guards != InElse;
  const bool OneDead = AfterThen.Dead != C.Now.Dead;
  merge(C, AfterThen, Condition);
  if (C.Now.Dead) {
    C.Now.Jumped = ThenJumps || ElseJumps;
  } else if (!ThenJumps && !ElseJumps) {
    C.Now.Guards = Outside;
  } else if (!OneDead) {
    C.Now.Guards = Outside;
    C.Run.assume(std::nullopt);
  }
}

void repeatedly(Context &C, const Action &Run) {
  if (C.Now.Dead)
    return;
  State Kept = C.Now;
  std::set<SlotId> Forgotten;
  for (bool Grew = true; Grew && !C.Run.refusal();) {
    const ScalarTracker::Watch Changes(C.Scalars);
    C.Run.assume(std::nullopt);
    Run();
    Grew = false;
    for (const SlotId Id : Changes.Written)
      if (Kept.Slots.contains(Id) || C.Vars.isOuter(Id)) {
        Kept.Slots[Id] = {};
        Grew |= !Changes.Created.contains(Id) && Forgotten.insert(Id).second;
      }
    C.Now = Kept;
  }
}

} // namespace shingle::compiler
