/// \file
/// Setup, induction variables, one iteration, exit values. For a strip loop, it
/// also notes what later stages need.
#include "Compiler/Effects/Loops.h"
#include "Compiler/Effects/ControlFlow.h"
#include "Compiler/Effects/Expressions.h"
#include "Compiler/Effects/HeaderMotion.h"
#include "Compiler/Effects/Induction.h"
#include "Compiler/Effects/Teams.h"

namespace shingle::compiler {
namespace {

std::optional<size_t> stripIndex(const Context &C, const ir::Node *N,
                                 const ir::Node *StripLoop::*Part) {
  const std::vector<StripLoop> &Loops = C.Code.Strips.Loops;
  for (size_t I = 0; I < Loops.size(); ++I)
    if (Loops[I].*Part == N && C.Run.isAt(Loops[I].Through))
      return I;
  return std::nullopt;
}

void addPointees(const Value &Held, std::set<SlotId> &Found) {
  if (const Slot *Target = Held.slot())
    Found.insert(Target->Id);
  for (const auto &[Field, Part] : Held.Fields)
    addPointees(*Part, Found);
}

/// Whether every iteration of the strip loop gets here if any does.
bool isReachedAlike(const Context &C) {
  for (const Guard *Around = C.Now.Guards.get(); Around;
       Around = Around->Outer.get()) {
    if (Around->Loop == C.Loops.StripCounter)
      return true;
    if (!Around->Value || Around->EndsEarly ||
        Around->Value->counters().contains(C.Loops.StripCounter))
      return false;
  }
  return false;
}

/// Notes the variable that a loop counts with, which is not null.
void noteCounter(Context &C, const ActiveLoop &Loop, const Inductions &Found,
                 const ir::Symbol *Counter) {
  const SlotId Id{Counter};
  if (Loop.Parts.Kind == ir::LoopKind::For)
    C.Loops.Counters.insert(Id);
  if (!C.Run.isDryRun() && !Loop.InStrips && C.Where.Iterating &&
      !isReachedAlike(C))
    C.Loops.UnevenCounters.insert(Id);
  const Atom &Test = *Found.Trial.Comparison;
  const std::optional<Term> &Start = Found.AtStart.at(Id).Int;
  if (Start && Found.Steps.at(Id) == 1 && Test.is(Opcode::Less) &&
      !Test.Op.Unsigned &&
      Counter->Ty->sameAs(ir::asWritten(Loop.Parts.Test)->Parts[0]->Ty))
    C.Integers.noteBounded(*Start, Start->substitute(Loop.Self, 0),
                           Counter->Ty);
}

void noteScalars(Context &C, LoopUses &Uses, const Inductions &Found,
                 const Iteration &Pass) {
  SlotUse &Body = Uses.Body;
  Body.Inductions = Found.Steps;
  Body.LiveOut = Found.Variants;
  // An inner loop's counter is set by its header in every iteration that gets
  // there.
  for (const SlotId Id : Found.Variants)
    if (!C.Run.isDryRun() && !Pass.End.Defined.contains(Id) &&
        (!C.Loops.Counters.contains(Id) || Body.SetInBodies.contains(Id) ||
         (C.Loops.UnevenCounters.contains(Id) && !onlyCounts(Id.Variable))))
      Body.ConditionallySet.insert(Id);
}

void fixBounds(Context &C, const ir::Loop &Header) {
  const Scoped Inside(C.Where.InHeader, true);
  for (const ir::Node *Each : fixedBounds(Header)) {
    // A recursive call may have come to the same loop again.
    C.FixedBounds.erase(Each);
    Value Fixed = evaluate(C, Each);
    C.FixedBounds[Each] = std::move(Fixed);
  }
}

/// Each strip would read anew what \p Condition reads, so the work must not
/// write that.
void checkMayCut(Context &C, const ir::Node *Loop, const ir::Node *Condition) {
  const Scoped Again(C.Where.Repeated, true);
  const auto Holds = test(C, Condition);
  if (!Holds || !C.Record.ruleOut(compare(*Holds, Opcode::Equal, 0), Loop->At))
    C.Run.refuse(Reason::LoopForm, Loop->At,
                 "the statement may move its array, or overwrite what it has "
                 "yet to read",
                 "write it as a loop over the elements");
}

/// What became of the iterations of a loop.
struct Outcome {
  Inductions Found;
  const ir::Symbol *Counter;
  Iteration Pass;
};

/// From the state after the setup to that after the loop. In a \p Shared loop,
/// each thread has variables of its own, whose values are not followed.
Outcome runIterations(Context &C, ActiveLoop &Loop, bool Shared) {
  const State Before = C.Now;
  Inductions Found = findInductions(C, Loop);
  Loop.EndsEarly = Found.Trial.Breaks || Found.Trial.Returns ||
                   !Loop.Parts.LaterTests.empty();
  const ir::Symbol *Counter = findCounter(Loop, Found);
  if (Counter)
    noteCounter(C, Loop, Found, Counter);
  for (const auto &[Id, Start] : Found.AtStart)
    C.Now.Slots[Id] = Shared && Id != SlotId{Counter} ? Value() : Start;
  // What the setup set is carried from iteration to iteration like the rest.
  if (Loop.InStrips)
    std::erase_if(C.Now.Defined, [&](SlotId Id) {
      return Id != SlotId{Counter} && Found.Variants.contains(Id);
    });
  // An outer dry run has no use for the run that records.
  Iteration Pass = !C.Run.isDryRun() || Loop.EndsEarly || Shared
                       ? iterate(C, Loop)
                       : Found.Trial;
  C.Now = Before;
  setExitValues(C, Loop, Found, Pass);
  if (Pass.Returns)
    C.Run.assume(std::nullopt);
  return {std::move(Found), Counter, std::move(Pass)};
}

void executeStripLoop(Context &C, size_t Index) {
  const StripLoop &Strips = C.Code.Strips.Loops[Index];
  LoopUses &Uses = C.Scalars.Uses.Loops[Index];
  Effects &Found = C.Record.Found;
  if (C.Where.StripLoopsDone == 0 && !C.Run.isDryRun())
    Found.LoopsAfter = C.Where.Statement;
  C.Where.StripFrame = C.Run.Frames.size() - 1;
  C.Loops.BeforeStrips = C.Now;
  C.Loops.CleanupsBeforeStrips = C.Cleanups.size();
  Uses.Body.SetAhead = C.Now.Defined;
  Uses.Private.clear();
  Uses.Threads = {};
  {
    // All of a parallel region runs again for each strip.
    const bool IsRegion = isParallelRegion(Strips.Whole);
    const Scoped Current(C.Where.StripLoop, Index);
    const Scoped Again(C.Where.Repeated, C.Where.Repeated || IsRegion);
    const Scoped Beside(C.Scalars.BesideLoop,
                        IsRegion ? &Uses.Before : nullptr);
    execute(C, Strips.Whole);
  }
  C.Now.Defined = C.Loops.BeforeStrips.Defined;
  std::erase_if(C.Now.Defined,
                [&](SlotId Id) { return Uses.Body.LiveOut.contains(Id); });
  if (C.Run.isDryRun() || C.Run.refusal())
    return;

  ++C.Where.StripLoopsDone;
  if (!C.Code.Strips.isFused())
    C.Where.Statement = Found.LoopsAfter + 1;
  const auto *Directive = ir::as<ir::Directive>(Strips.outermost());
  Found.Loops[Index].At = C.Run.blame(Strips.Loop->At);
  Found.Loops[Index].Nested = Strips.Nest;
  Found.Loops[Index].Threaded =
      isShared(Strips) ||
      (Directive && Directive->Kind == ir::DirectiveKind::Parallel);
  for (const auto &[Id, Held] : C.Now.Slots)
    addPointees(Held, Uses.Body.PointedAt);
  Uses.Complete = true;
}

/// Whether \p Setup, such as `i = 0, sum = 0`, assigns \p Variable before it
/// does anything else with it.
bool setsBeforeUse(const ir::Node *Setup, const ir::Symbol *Variable) {
  if (const auto *Set = ir::as<ir::Assign>(Setup))
    return variableOf(Set->Target) == Variable &&
           !mentions(Set->Value, Variable);
  if (ir::is<ir::Sequence>(Setup))
    for (const ir::Node *Each : Setup->Parts)
      if (mentions(Each, Variable))
        return setsBeforeUse(Each, Variable);
  return false;
}

} // namespace

bool onlyCounts(const ir::Symbol *Variable) {
  if (!Variable->isAutomatic() || Variable->AddressTaken || !Variable->Owner)
    return false;
  const ir::Function *Outermost = Variable->Owner;
  while (Outermost->Host)
    Outermost = Outermost->Host;
  bool Used = false;
  ir::walk(Outermost->body(), [&](const ir::Node *N) {
    const auto *For = ir::as<ir::Loop>(N);
    if (For && For->Kind == ir::LoopKind::For && For->Setup.size() == 1 &&
        setsBeforeUse(For->Setup[0], Variable))
      return false;
    return !(Used |= ir::is<ir::Variable>(N) && variableOf(N) == Variable);
  });
  return !Used;
}

bool executeInStrips(Context &C, const ir::Node *N) {
  const auto Index = stripIndex(C, N, &StripLoop::Whole);
  if (!Index || C.Where.StripLoop)
    return false;
  executeStripLoop(C, *Index);
  return true;
}

void transfer(Context &C, const ir::Node *N, const ir::Loop &Parts) {
  if (C.Where.LoopDepth >= MaxLoopDepth)
    return C.Run.refuse(
        Reason::TooComplex, N->At,
        "loops are nested more than " + std::to_string(MaxLoopDepth) + " deep",
        "move the inner ones to another file, and describe them "
        "with a 'writes' clause");
  const bool Shared = std::exchange(C.Loops.NextIsShared, false);
  const auto Index = stripIndex(C, N, &StripLoop::Loop);
  const bool InRegion = Index && C.Scalars.BesideLoop;
  if (Index)
    C.Scalars.BesideLoop = nullptr;
  const size_t InScope = C.Run.Frames.back().Variables.size(),
               FirstAccess = C.Record.Found.Accesses.size(),
               Objects = C.Cleanups.size(),
               StripLoopsBefore = C.Where.StripLoopsDone;
  const EffectSummary Before = C.Run.Tally;
  const State Entry = Index ? C.Now : State();

  const Scoped Around(C.FixedBounds, C.FixedBounds);
  fixBounds(C, Parts);
  const bool QuietBounds = !C.Run.since(Before).hasEffect();
  for (const ir::Node *Step : Parts.Setup)
    executeInHeader(C, Step);
  if (Index && C.Cleanups.size() > Objects)
    C.Run.refuse(Reason::LoopForm, N->At,
                 "the loop's header makes an object with a destructor",
                 "make the object above the pragma");
  if (Index && Parts.CutIf.Target)
    checkMayCut(C, N, Parts.CutIf.Target);
  if (C.Run.refusal() || C.Now.Dead)
    return;
  const bool QuietSetup = !C.Run.since(Before).hasEffect();

  ++C.Where.LoopDepth;
  // The first test is made even if no iteration follows, so its loads are safe.
  if (Parts.Test && !Parts.TestSetup) {
    const Scoped Kept(C.Now, C.Now);
    test(C, Parts.Test);
  }
  ActiveLoop Loop{N, Parts, C.Run.newCounter(), Index.has_value()};
  if (Index)
    C.Loops.StripCounter = Loop.Self;
  else if (C.Where.Iterating)
    C.Record.Found.Loops[*C.Where.Iterating].HasInnerLoop = true;
  const auto [Found, Counter, Pass] = [&] {
    const Scoped Inside(C.Where.Iterating, Index ? Index : C.Where.Iterating);
    const Scoped Once(C.Where.Repeated, !Index && C.Where.Repeated);
    return runIterations(C, Loop, Shared);
  }();
  --C.Where.LoopDepth;
  C.Run.Frames.back().Variables.resize(InScope);

  // What another thread did before it gave the signal is in no footprint.
  if (C.Run.since(Before).SharedReads && (!Pass.trips() || Loop.EndsEarly) &&
      !C.Where.Team)
    C.Run.refuse(
        Reason::OpenMP, N->At,
        "this loop may wait for another thread, which may touch any memory",
        "wait for the thread above the pragma");
  if (!C.Run.isDryRun() && Pass.trips())
    C.Facts.Trips[N] = *Pass.trips();
  // The user knows an algorithm's loop by its call.
  const bool InLibrary = C.Run.Frames.back().Function->IsLibrary;
  if (!C.Run.isDryRun() && (Index || !InLibrary) && C.Where.LoopDepth == 0)
    C.Facts.Nests.push_back(
        {InLibrary ? C.Run.libraryCall() : N, FirstAccess,
         C.Record.Found.Accesses.size(),
         C.Where.StripLoop || C.Where.StripLoopsDone > StripLoopsBefore,
         C.Record.Found.Calls.size()});
  if (!Index)
    return;

  LoopUses &Uses = C.Scalars.Uses.Loops[*Index];
  noteScalars(C, Uses, Found, Pass);
  Uses.Counter = Counter;
  Uses.Breaks = Pass.Breaks || !Parts.LaterTests.empty();
  C.Record.Found.Loops[*Index].Self = Pass.Guards;
  C.Facts.Headers[*Index] = {
      .PureTest = Parts.LaterTests.empty() && !Parts.Element,
      .Repeatable =
          !Pass.TestHasEffects && (QuietSetup || !Parts.Element) &&
          QuietBounds && givesSameBounds(C, Parts) &&
          givesSameRange(C, Parts) &&
          canHoistHeader(C, Parts, Counter,
                         Counter ? Found.Steps.at({Counter}) : std::nullopt,
                         Entry)};
  if (InRegion)
    C.Scalars.BesideLoop = &Uses.After;
}

} // namespace shingle::compiler
