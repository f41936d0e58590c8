/// \file
/// Locals, globals, statics and captured variables.
#include "Compiler/Effects/Variables.h"
#include "Compiler/Effects/Teams.h"

namespace shingle::compiler {
namespace {

const ir::Capture *captureOf(const ir::Function *Function,
                             const ir::Symbol *Variable) {
  const auto Found =
      std::ranges::find(Function->Captures, Variable, &ir::Capture::Variable);
  return Found == Function->Captures.end() ? nullptr : &*Found;
}

} // namespace

/// A captured variable is followed by its name while the call that made the
/// closure is under way, and while a copy cannot differ from the original.
/// Otherwise this says where it is: in the closure, or anywhere.
std::optional<LValue>
Variables::locateCaptured(const ir::Symbol *Variable) const {
  const std::vector<Frame> &Frames = Run.Frames;
  const ir::Function *Site = Frames[0].Function, *Owner = Variable->Owner;
  for (size_t I = Frames.size() - 1; I > 0; --I) {
    const ir::Capture *Capture = captureOf(Frames[I].Function, Variable);
    if (!Capture)
      continue;
    if (!Owner)
      return LValue();
    const bool IsReference = Variable->Ty->isReference(),
               Copied =
                   Capture->ByCopy && !(Variable->InClosure && IsReference),
               InOtherClosure = Variable->InClosure && Owner != Site &&
                                Owner->Kind == ir::FunctionKind::Closure &&
                                Owner->encloses(Frames[I].Function);
    const bool Live = !InOtherClosure && !Variable->CapturedForGood &&
                      (Owner->encloses(Site) || Run.isActive(Owner));
    if (!Live || (Copied && (!Variable->Unchanging || IsReference)))
      return Copied && I + 1 == Frames.size() ? Frames[I].Closure : LValue();
  }
  // The site's own closure has a copy, and another closure the original.
  const ir::Capture *Own = captureOf(Site, Variable);
  if (Own && Own->ByCopy && captureOf(Frames.back().Function, Variable) &&
      !Site->encloses(Frames.back().Function) && !Variable->Unchanging)
    return LValue();
  return std::nullopt;
}

void Variables::checkThreadLocal(const ir::Symbol *Variable) {
  if (!Variable->ThreadLocal)
    return;
  // Ahead of a shared loop, its value may be kept for the iterations.
  const bool Shared = sharesLoop(Run.Code);
  if (!Run.Where.Team && !Shared)
    return;
  if ((Run.Where.StripLoop || Shared) && !Run.Code.Settings.AnyOrder)
    Run.refuse(Reason::OpenMP,
               Run.Where.Team ? Run.Where.Team->At : Variable->At,
               "strips would change which thread's '" + Variable->Name +
                   "' an iteration sees",
               "add 'order(any)' if that does not matter");
  Record.Found.PrivateState = true;
}

LValue Variables::locate(const ir::Symbol *Variable) {
  if (const auto Captured = locateCaptured(Variable))
    return *Captured;
  const ir::Type *Ty = Variable->Ty->referred();
  const bool IsReference = Variable->Ty->isReference();
  if (Declared.contains(Variable))
    return IsReference ? valueOf({Variable}).pointee()
                       : LValue{.Local = Slot{{Variable}}, .Ty = Ty};
  checkThreadLocal(Variable);

  const auto Spelled = Visible.spell(*Variable);
  if (!Spelled && Variable->ReadOnlyTable)
    return LValue::constantData();
  // A callee's own static is no message buffer, unless it hands it out.
  if (!Spelled && !IsReference && Variable->Kept == ir::Storage::StaticLocal &&
      (!Variable->AddressTaken || Variable->KeepsToItself)) {
    Outer.insert(Variable);
    return {.Local = Slot{{Variable}}, .Ty = Ty};
  }
  LValue Where = Address.named(
      makeAtom(
          {.Op = {Opcode::Variable, Spelled.value_or(Variable->Name), Variable},
           .Nameless = !Spelled}),
      Ty,
      IsReference || Variable->Aliased
          ? Allocation()
          : Allocation{Allocation::Kind::Variable, Variable});
  Where.Declaration = IsReference ? nullptr : Variable;
  if (!IsReference && Ty->isScalar()) {
    Outer.insert(Variable);
    Where.Local = Slot{{Variable}};
  } else if (containerKind(Variable->Ty) == ir::ContainerKind::Descriptor &&
             Variable->isAutomatic() && Spelled &&
             Variable->Owner == Run.Frames[0].Function) {
    // Nothing from before the region leads to it.
    Outer.insert(Variable);
    Where.Local = Slot{{Variable}};
    Where.Base = nullptr;
  }
  return Where;
}

Value Variables::initialValue(const ir::Symbol *Variable) {
  LValue Where = locate(Variable);
  if (!Visible.spell(*Variable))
    return {.Int = Variable->Value};
  Where.Local.reset();
  if (!Variable->AddressTaken)
    Where.Base = nullptr;
  Value Initial = Address.valueAt(Where, Variable->Ty);
  if (Initial.Pointer && Variable->OwnsBlock)
    Initial.Pointer->Base =
        leadingInto(Initial.Pointer->Base, {Allocation::Kind::Block, Variable});
  return Initial;
}

Value Variables::valueOf(SlotId Id) {
  if (const auto Found = Run.Now.Slots.find(Id); Found != Run.Now.Slots.end())
    return Found->second;
  return isOuter(Id) ? initialValue(Id.Variable) : Value();
}

} // namespace shingle::compiler
