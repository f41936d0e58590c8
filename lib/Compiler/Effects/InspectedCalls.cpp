/// \file
/// Notes the arguments of such a call, as they are known where the site begins.
#include "Compiler/Effects/InspectedCalls.h"
#include "Compiler/Effects/Models.h"

namespace shingle::compiler {
namespace {

bool holdsThroughout(const std::optional<Term> &Value) {
  return Value && Value->counters().empty() && Value->isNameable();
}

std::optional<Term> invariantInteger(Context &C, const Value &Held,
                                     const ir::Type *Ty) {
  const auto Exact =
      Ty->isInteger() ? C.Integers.exact(Held.Int, Ty) : std::nullopt;
  return holdsThroughout(Exact) ? Exact : std::nullopt;
}

/// Whether \p Where is a slot that the runtime does not find in memory as the
/// callee will.
bool isOnlyASlot(Context &C, const LValue &Where) {
  if (!Where.Local)
    return false;
  const SlotId Id = Where.Local->Id;
  return !Where.Base || !C.Vars.isOuter(Id) || !Id.Variable->AddressTaken ||
         C.Scalars.isModified(Id);
}

ExternalCall::Argument argumentFor(Context &C, const ir::Node *Passed,
                                   const Value &Given) {
  const ir::Type *Pointee =
      Passed->Designates ? Passed->Ty : Passed->Ty->pointee();
  // A record is passed as the address of a copy.
  if (!Pointee && Passed->Ty->Layout)
    return {.SlotBytes = 0};
  if (!Pointee)
    return {invariantInteger(C, Given, Passed->Ty)};
  const LValue Where = Given.pointee();
  if (isOnlyASlot(C, Where)) {
    const auto Held =
        Where.Local->Id && Pointee->Bytes <= 8
            ? invariantInteger(C, C.Mem.valueOf(*Where.Local, Pointee), Pointee)
            : std::nullopt;
    return {.Value = Held, .SlotBytes = Held ? Pointee->Bytes.value_or(0) : 0};
  }
  if (!Where.Base || Where.MayRange || Pointee->is(ir::TypeKind::Procedure) ||
      !holdsThroughout(Where.Base) || !holdsThroughout(Where.Offset))
    return {.Needed = true};
  return {.Value = Where.Offset, .Base = Where.Base, .Needed = true};
}

/// Whether \p Cause is sure to run the one function that it names.
bool namesExternalFunction(const ir::Node *Cause) {
  const auto *Call = ir::as<ir::Call>(Cause);
  const ir::Function *Callee = Call ? Call->Callee : nullptr;
  return Callee && !Call->Pointer && (!Call->Slot || Call->Direct) &&
         !Callee->Defined && !Callee->Variadic && !Callee->IsLibrary &&
         !Callee->Replaceable && !Callee->NoReturn;
}

void noteUnseenCode(Context &C, Location At) {
  noteOrdered(C, At);
  ++C.Run.Tally.Stores;
  ++C.Run.Tally.Writes;
  C.Mem.noteUnseenStores();
}

/// The callee describes its accesses by their real addresses. Those to the
/// caller's variables then meet the checks of the terms that use them.
InspectionAttempt handOver(Context &C, const ir::Node *Cause) {
  if (!C.Record.Found.External.empty())
    C.Run.refuse(Reason::Conflict, C.Record.Found.External.front().At,
                 "an argument calls a function of another file, which might "
                 "take the site",
                 "compute the argument into a variable above the pragma");
  if (ir::get<ir::Call>(Cause).MayThrow)
    noteMayThrow(C, Cause->At);
  // The callee's file may not know that ranks share memory.
  if (C.Program.Facts.SharedMemory)
    C.Mem.touchAnything(Access::Kind::File, Cause->At);
  noteUnseenCode(C, Cause->At);
  return {.Slots = std::vector<Value>()};
}

} // namespace

InspectionAttempt tryToInspect(Context &C, const ir::Node *Cause,
                               const std::vector<Value> &Given) {
  const Region &Code = C.Code;
  if (Cause == Code.HandsTo)
    return handOver(C, Cause);
  // No test of dependences sees when the callee's accesses are made.
  const bool Interleaves =
      C.Where.Repeated ||
      (C.Where.StripLoop &&
       (Code.Strips.isFused() || Code.Strips.Loops[*C.Where.StripLoop].Nest));
  if (!Code.MayInspect || Code.Settings.Writes || Interleaves ||
      !namesExternalFunction(Cause))
    return {};
  const auto &Call = ir::get<ir::Call>(Cause);
  if (Given.size() != Call.Arguments.size() + (Call.Object ? 1 : 0))
    return {};
  const auto Known =
      Code.Others ? Code.Others(*Code.function(), *Call.Callee) : std::nullopt;
  if (Known && !Known->Obstacle.empty())
    return {.Advice = "; the project does not help, as it " + Known->Obstacle};

  ExternalCall Noted{Call.Callee, Cause->At, C.Now.Guards};
  std::vector<Value> Slots;
  const auto Pass = [&](const ir::Node *Passed, const Value &Held) {
    Noted.Arguments.push_back(argumentFor(C, Passed, Held));
    if (Noted.Arguments.back().SlotBytes)
      Slots.push_back(Held);
  };
  if (Call.Object && Call.Callee->Object)
    Pass(Call.Object, Given.back());
  for (size_t I = 0; I < Call.Arguments.size(); ++I) {
    Pass(Call.Arguments[I], Given[I]);
    Noted.Arguments.back().Needed &=
        !Known || I >= Known->Matters.size() || Known->Matters[I];
  }
  if (std::ranges::any_of(Noted.Arguments, [](const auto &Each) {
        return Each.Needed && !Each.Value;
      }))
    return {};
  if (!Known)
    return {.Advice = Code.Others ? ""
                                  : "; or name the program's other sources "
                                    "with '--project'"};
  noteUnseenCode(C, Cause->At);
  if (!C.Run.isDryRun() && !C.Now.Dead)
    C.Record.Found.External.push_back(std::move(Noted));
  return {.Slots = std::move(Slots)};
}

} // namespace shingle::compiler
