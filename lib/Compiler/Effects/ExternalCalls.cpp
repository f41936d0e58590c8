/// \file
/// What such code may do to the region's own slots, of which no clause speaks.
#include "Compiler/Effects/ExternalCalls.h"
#include "Compiler/Effects/Calls.h"
#include "Compiler/Effects/ControlFlow.h"
#include "Compiler/Effects/InspectedCalls.h"
#include "Compiler/Effects/Lifetimes.h"
#include "Compiler/Effects/Sections.h"

namespace shingle::compiler {
namespace {

/// The callee may change the slots that its arguments point at, and through any
/// that may hold a pointer, each variable whose address is taken.
void clobberSlots(Context &C, const std::vector<Value> &Arguments,
                  Location At) {
  const auto Clobber = [&](const LValue &Where) {
    for (const auto Mode : {Access::Kind::Read, Access::Kind::Write})
      C.Mem.touchBytes(Mode, Where, std::nullopt, At);
  };
  bool LeadsOn = false;
  for (const Value &Each : Arguments) {
    const Slot *Target = Each.slot();
    const ir::Symbol *Variable = Target ? Target->Id.Variable : nullptr;
    LeadsOn |= !Each.Fields.empty() ||
               (Target && Target->Id &&
                !(Variable && Variable->Ty->innermost()->isArithmetic()));
    if (Target)
      Clobber(*Each.Pointer);
  }
  for (size_t I = 0; LeadsOn && I < C.Run.Frames.size(); ++I)
    for (const ir::Symbol *Variable : C.Run.Frames[I].Variables)
      if (Variable->isAutomatic() && Variable->Ty->isScalar() &&
          Variable->AddressTaken)
        Clobber(LValue::of({Variable}));
}

/// A callee that gets all by reference is given each size and stride in that
/// way. So the clauses speak for the integers that they can name. If the callee
/// does keep a state in one, it still sees the iterations in order.
std::vector<Value> withoutNamedIntegers(Context &C,
                                        std::vector<Value> Arguments) {
  for (Value &Each : Arguments) {
    const Slot *Target = Each.slot();
    if (!Target || !C.Vars.isOuter(Target->Id) ||
        !Target->Id.Variable->Ty->isInteger())
      continue;
    C.Mem.load(*Each.Pointer, Target->Id.Variable->Ty, C.Run.Current->At);
    if (SlotUse *Use = C.Scalars.current())
      Use->KeepsOrder = true;
    Each = {};
  }
  return Arguments;
}

/// The library's model covers the objects that it hands to a callback, so
/// scratch slots of unknown value stand in for them. What is left is whatever
/// the callback reaches by itself, and what it gives the library to work on.
void runCallback(Context &C, const ir::Node *Cause,
                 const ir::Function *Callee) {
  const LValue Changing = C.Mem.create(C.Run.temporary(Cause), {}, true),
               Constant =
                   C.Mem.create(C.Run.temporary(Callee->body()), {}, true);
  const auto StandIn = [&](const ir::Type *Ty) {
    return Ty && !Ty->Const ? Changing : Constant;
  };
  std::vector<Value> Given;
  for (const ir::Symbol *Parameter : Callee->definition().Parameters)
    Given.push_back(Parameter->Ty->isReference() ||
                            (Parameter->Ty->isPointer() && Callee->TakesStorage)
                        ? Value::to(StandIn(Parameter->Ty->Element))
                        : Value());

  const ScalarTracker::Watch Changes(C.Scalars);
  Value Returned;
  if (Callee->Kind == ir::FunctionKind::Finalizer)
    finalize(C, Changing, Callee->Object, Cause);
  else if (Callee->Kind == ir::FunctionKind::Closure)
    Returned = enter(C, Callee, Cause, {}, Given, Changing);
  else
    Returned = enter(C, Callee, Cause, StandIn(Callee->Object), Given);
  const ir::Type *Pointee = Callee->Result->pointee();
  const bool Escapes = Pointee && !Returned.slot();
  if (Escapes)
    C.Mem.touchAnything(Access::Kind::Read, Cause->At);
  if (Changes.Written.contains(Constant.Local->Id) ||
      (Escapes && !Pointee->Const))
    C.Mem.touchAnything(Access::Kind::Write, Cause->At);
}

} // namespace

void callExternal(Context &C, const ir::Node *Cause, const ir::Function *Callee,
                  const std::vector<Value> &Arguments, bool MayThrow) {
  if (Callee && Callee->Promise == ir::Purity::TouchesNothing)
    return;
  if (Callee && Callee->Promise == ir::Purity::WritesNothing)
    return C.Mem.touchAnything(Access::Kind::Read, Cause->At);
  const auto [Slots, Advice] = Callee == calleeOf(Cause)
                                   ? tryToInspect(C, Cause, Arguments)
                                   : InspectionAttempt();
  if (Slots)
    return clobberSlots(C, *Slots, Cause->At);
  const std::string Name =
      Callee ? "'" + Callee->Name + "'" : "a call through a pointer";
  if (Callee && Callee->NoReturn)
    C.Run.refuse(Reason::Jump, Cause->At,
                 Name + " may leave the code between the loop and the call",
                 "set a flag, and act on it after both");
  ++C.Run.Tally.ExternalCalls;
  if (!C.Code.OverlookTimers || C.Where.LoopDepth > 0 || !Callee ||
      Callee->Does != ir::Purpose::Timer)
    applySections(C, Cause->At, Name, Advice);
  // A handler around the site would see how far the loop got.
  if (SlotUse *Use = C.Scalars.current(); Use && MayThrow)
    Use->KeepsOrder |= C.Code.isInTry();
  clobberSlots(C,
               Callee && Callee->ByReference
                   ? withoutNamedIntegers(C, Arguments)
                   : Arguments,
               Cause->At);
}

void callBack(Context &C, const ir::Node *Cause, const ir::Function *Callee,
              bool MayThrow) {
  if (!Callee || !Callee->Defined || Callee->Variadic)
    callExternal(C, Cause, Callee, {}, MayThrow);
  else if (C.Run.isActive(Callee))
    recurse(C, Callee, Cause);
  else
    repeatedly(C, [&] { runCallback(C, Cause, Callee); });
}

} // namespace shingle::compiler
