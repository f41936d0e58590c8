/// \file
/// Accesses to runs of memory, and effects on what is not memory.
#include "Compiler/Effects/Models.h"
#include "Compiler/Effects/Calls.h"
#include "Compiler/Effects/Containers.h"
#include "Compiler/Effects/ControlFlow.h"
#include "Compiler/Effects/Expressions.h"
#include "Compiler/Effects/ExternalCalls.h"
#include "Compiler/Effects/Formulas.h"
#include "Compiler/Effects/Panels.h"
#include "Compiler/Effects/Teams.h"
#include "Compiler/IR/Callees.h"

namespace shingle::compiler {
namespace {

using Number = std::optional<Term>;

Access::Kind modeOf(bool Writes) {
  return Writes ? Access::Kind::Write : Access::Kind::Read;
}

Number times(const Number &Left, const Number &Right) {
  return Left && Right ? Number(*Left * *Right) : std::nullopt;
}

/// What is left there depends on which call comes last.
void noteLeavesCode(Context &C) {
  if (SlotUse *Use = C.Scalars.current())
    Use->KeepsOrder = Use->LeavesCode = true;
}

void askThreadNumber(Context &C, Location At) {
  const auto *Team = ir::as<ir::Directive>(C.Where.Team);
  // Ahead of a shared loop, the number may be kept for its iterations.
  if (!(C.Where.StripLoop ? Team != nullptr : sharesLoop(C.Code)) ||
      C.Code.Settings.AnyOrder)
    return;
  const bool Unpredictable =
      C.Where.StripLoop &&
      std::ranges::any_of(Team->Clauses, [](const ir::Node *Each) {
        const auto *Clause = ir::as<ir::Clause>(Each);
        return Clause && (Clause->Kind == ir::ClauseKind::RuntimeSchedule ||
                          Clause->Kind == ir::ClauseKind::OtherSchedule);
      });
  if (!Unpredictable)
    C.Run.refuse(Reason::OpenMP, At,
                 "strips would change which thread runs an iteration",
                 "add 'order(any)' if that does not matter");
}

/// Whether the loop that is to run in strips is that of \p Algorithm.
bool holdsStripLoop(const Context &C, const ir::Node *Algorithm) {
  CallChain Here = C.Run.calls();
  Here.push_back(Algorithm);
  return std::ranges::count(C.Code.Strips.Loops, Here, &StripLoop::Through) > 0;
}

/// Whether \p Object is a variable of a function that the region has called.
bool isOfCallee(Context &C, const LValue &Object) {
  const auto Own = C.Mem.original(Object).Local;
  const ir::Symbol *Variable = Own ? Own->Id.Variable : nullptr;
  return C.Vars.declared().contains(Variable) &&
         Variable->Owner != C.Code.function();
}

} // namespace

bool readsErrorCode(const ir::Function *Site) {
  return ir::reaches(Site->body(), [](const ir::Node *N) {
    return calleeOf(N) && calleeOf(N)->Does == ir::Purpose::ErrorCode;
  });
}

void noteOrdered(Context &C, Location At) {
  ++C.Run.Tally.OrderedCalls;
  C.Record.Found.PrivateState = true;
  if (SlotUse *Use = C.Scalars.current(); Use && !Use->Ordered)
    Use->Ordered = At;
  if (C.Where.Repeated && !C.Run.isDryRun())
    C.Run.refuse(Reason::NotFusable, At,
                 "this call would be repeated for each strip",
                 "move it out of the block");
}

void useStream(Context &C, ir::EffectKind Kind, Location At) {
  noteOrdered(C, At);
  if (Kind == ir::EffectKind::File)
    C.Mem.touchAnything(Access::Kind::File, At);
  if (C.Program.Facts.MemoryStreams)
    for (const auto Mode : {Access::Kind::Read, Access::Kind::Write})
      C.Mem.touchAnything(Mode, At);
}

/// An exception is not followed, so the original and the site must not differ
/// at any point where one may be thrown.
void noteMayThrow(Context &C, Location At) {
  if (C.Run.isDryRun())
    return;
  if (SlotUse *Use = C.Scalars.current())
    Use->KeepsOrder = true;
  if (C.Code.isInTry() && (!C.Code.Produced.empty() ||
                           C.Code.Strips.isFused() || !C.Code.Phases.empty()))
    C.Run.refuse(
        Reason::Jump, At,
        "an exception from here would be caught with the work half done",
        "test beforehand, or move the 'try' into this function's caller "
        "if the handler ends the job");
  if (!C.Code.Consumed.empty() && C.Where.StripLoop &&
      C.Loops.CleanupsBeforeStrips > 0)
    C.Run.refuse(Reason::Jump, At,
                 "an exception from here would run a destructor before the "
                 "message is complete",
                 "declare that object above the pragma");
}

Value transfer(Context &C, const ir::Node *N, const ir::LibraryCall &Call) {
  if (const auto Index = C.Where.StripLoop;
      Index && C.Code.Strips.Loops[*Index].Loop == N && !C.Run.isDryRun())
    return evaluateInPanels(C, N, *Index);
  const std::vector<Value> Given = evaluateAll(C, Call.Arguments);
  if (Call.Callee->IsAlgorithm && holdsStripLoop(C, N))
    return enter(C, Call.Callee, N, {}, Given);
  Value Result = evaluateWith(C, Call.Arguments, Given, Call.Model);
  if (!Result.Int)
    Result.Int = roundedValue(C, N);
  return Result;
}

Value transfer(Context &C, const ir::Node *N, const ir::ElementsOf &Elements) {
  const LValue Container = locate(C, Elements.Container);
  const ir::Type *Ty = Elements.Container->Ty;
  return hasRow(Ty) ? rowOf(C, Container, Ty, N->At)
                    : Value::to(nodesOf(Container, Ty));
}

Value transfer(Context &C, const ir::Node *, const ir::Slice &Slice) {
  Value Made{.Pointer = evaluate(C, Slice.First).Pointer};
  Made.Int = number(C, Slice.Length);
  if (Slice.MayBeRest && Made.Int &&
      (Made.Int->mayBeHuge() || !Made.Int->isNonNegative()))
    Made.Int = Made.Int->assuming({*Made.Int, 0, INT64_MAX});
  return Made;
}

Value transfer(Context &C, const ir::Node *N, const ir::Allocate &) {
  return Value::to(C.Mem.create(C.Run.temporary(N), {}, /*Weak=*/true));
}

void transfer(Context &C, const ir::Node *N, const ir::Free &Freed) {
  C.Mem.release(locate(C, Freed.Block), N->At);
}

/// Writes to the region's own containers go into no footprint. So once outside
/// elements have passed into one, anything may have been written.
void transfer(Context &C, const ir::Node *N, const ir::Move &Moved) {
  if ((!Moved.To || locate(C, Moved.To).Local) &&
      !locate(C, Moved.From).Local &&
      (!C.Code.Produced.empty() || C.Code.Serves))
    C.Mem.touchAnything(Access::Kind::Write, N->At);
}

void transfer(Context &C, const ir::Node *N, const ir::Touch &Touch) {
  const Access::Kind Mode = modeOf(Touch.Writes);
  const LValue Where = locate(C, Touch.Target);
  const Number Count = number(C, Touch.Count);
  switch (Touch.Kind) {
  case ir::TouchKind::Bytes:
    return C.Mem.touchBytes(Mode, Where, Count, N->At);
  case ir::TouchKind::Elements: {
    const ir::Type *Element = Touch.Target->Ty->Element;
    C.Mem.touchBytes(
        Mode, Where,
        times(Count,
              C.Address.sizeOf(C.Address.viewAs(Where, Element), Element)),
        N->At);
    if (!Where.Local && !Element->PlainData)
      C.Mem.touchAnything(Mode, N->At);
    return;
  }
  case ir::TouchKind::Object:
    return C.Mem.touchObject(Mode, Where, Touch.Target->Ty, N->At);
  case ir::TouchKind::Contents:
    return touchContents(C, Mode, Where, Touch.Target->Ty, N->At);
  case ir::TouchKind::Anything:
    if (!isOfCallee(C, Where))
      C.Mem.touchAnything(Mode, N->At);
    return;
  }
}

void transfer(Context &C, const ir::Node *N, const ir::StridedTouch &Touch) {
  const Access::Kind Mode = modeOf(Touch.Writes);
  LValue First = locate(C, Touch.First);
  const Number Runs = number(C, Touch.Runs), Length = number(C, Touch.Length),
               Stride = number(C, Touch.Stride);
  if (!Runs || !Stride)
    return C.Mem.touchBytes(Mode, First, std::nullopt, N->At);
  const Scoped Kept(C.Now.Guards, C.Now.Guards);
  const Term Run = C.Run.forEach(Runs);
  if (First.Offset)
    First.Offset = *First.Offset + Run * Touch.ElementBytes *
                                       (Stride->isNonNegative()
                                            ? *Stride
                                            : maximum(*Stride, *Stride * -1));
  C.Mem.touchBytes(Mode, First, times(Length, Touch.ElementBytes), N->At);
}

void transfer(Context &C, const ir::Node *N, const ir::Effect &Effect) {
  using enum ir::EffectKind;
  switch (Effect.Kind) {
  case Ordered:
    return noteOrdered(C, N->At);
  case Stream:
  case File:
    return useStream(C, Effect.Kind, N->At);
  case HiddenState:
    C.Record.Found.PrivateState = true;
    return;
  case MayThrow:
    return noteMayThrow(C, N->At);
  case MayAbort:
    ++C.Run.Tally.Checks;
    return;
  case SetsErrorCode:
    if (!C.ReadsErrorCode)
      C.ReadsErrorCode = readsErrorCode(C.Code.function());
    if (*C.ReadsErrorCode)
      noteLeavesCode(C);
    return;
  case SetsLastResult:
    return noteLeavesCode(C);
  case ThreadNumber:
    return askThreadNumber(C, N->At);
  }
}

/// A wait for a signal is found when the loop around it ends.
void transfer(Context &C, const ir::Node *N, const ir::Synchronize &Atomic) {
  const bool Relaxed = evaluate(C, Atomic.Order).Int == Term(0);
  C.Run.Tally.SharedReads += Atomic.Observes;
  if (Atomic.Signals && !Relaxed)
    C.Mem.signal(N->At);
}

void transfer(Context &C, const ir::Node *N, const ir::Callback &Called) {
  callBack(C, N, Called.Callee, Called.MayThrow);
}

void transfer(Context &C, const ir::Node *, const ir::Repeat &Repeat) {
  repeatedly(C, [&] { evaluate(C, Repeat.Body); });
}

} // namespace shingle::compiler
