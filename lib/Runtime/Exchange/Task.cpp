// Finds a plan that holds, and runs its chunks.
#include "Task.h"

#include "Runtime/Comm/CommContext.h"
#include "Runtime/Comm/Lifetime.h"
#include "Runtime/Execution/Finalize.h"
#include "Runtime/Execution/Report.h"
#include "Runtime/Mpi/PerThread.h"
#include "Runtime/Policy/Settings.h"
#include "Support/Scoped.h"

namespace shingle::runtime::exchange {

Task &Task::of(const Site &Where) {
  auto &All = perThread<std::vector<std::unique_ptr<Task>>>();
  if (Where.number() >= All.size())
    All.resize(Where.number() + 1);
  std::unique_ptr<Task> &Own = All[Where.number()];
  if (!Own) {
    joinFinalize();
    CommContext::of(MPI_COMM_WORLD);
    Own = std::make_unique<Task>(Where);
  }
  return *Own;
}

// Plans

/// Gives why there is none.
const char *Task::findPlan() {
  // The instances of a template share a site, but not an inspector.
  if (!Inspector || Generation != unitGeneration() ||
      Inspector->Home->Symbols != From.Symbols) {
    Generation = unitGeneration();
    Inspector = findRoutine(From.Symbols, From.Routine);
    Plans.clear();
  }
  if (!Inspector)
    return "this build's macros or types are not those that it was rewritten "
           "for";
  if (anyUnitSharesMemory())
    return "other ranks, or a stream, may reach the program's memory";
  Interpreter::computeKeys(*Inspector, From.Frame, Keys);
  Keys.push_back(Range::of(Level));
  const auto Found = std::ranges::find_if(Plans, [&](const Plan &Each) {
    return Each.Keys == Keys && Each.Given.hold();
  });
  if (Found != Plans.end())
    Plans.splice(Plans.begin(), Plans, Found);
  else
    startPlan();
  Active = &Plans.front();
  return nullptr;
}

void Task::startPlan() {
  // A site may take turns among several buffers, or the levels of a multigrid.
  constexpr size_t MostPlans = 16;
  const double Before = processorTime();
  if (Plans.size() >= MostPlans)
    Plans.pop_back();
  // Only the latest few plans are worth the memory of going on with.
  int Open = 0;
  Plans.remove_if([&](const Plan &Each) { return Each.Open && ++Open > 6; });
  Plan &New = Plans.emplace_front();
  New.Keys = Keys;
  New.StayingSteps = StayingSteps;
  beginPlan(inspection(), New);
  Ran.BeganPlan = !New.CutShort;
  Ran.PlanningAhead = processorTime() - Before;
}

/// A plan without work has no premises that could fail, so it would never find
/// out that it was made in an unusual step, such as the first.
void Task::reviewPlan() {
  Active->noteUse(/*RanOut=*/NextChunk >= Active->Chunks.size());
  if (!Active->Stale && !Active->Open && !Active->hasWork() && Retrying.due()) {
    Retrying.note(/*Helped=*/false);
    Active->Stale = true;
  }
  if (Active->Stale)
    Plans.pop_front();
}

/// Gives the time that it took. A chunk like the last may overdraw the budget,
/// since to cut it short would lose the whole plan.
double Task::extend() {
  const double Before = processorTime();
  extendPlan(inspection(std::max(Policy.usualWait(), 4 * ChunkSeconds)),
             *Active);
  StayingSteps = std::max(StayingSteps, Active->StayingSteps);
  return ChunkSeconds = processorTime() - Before;
}

/// Planning a chunk takes far longer than running it, and would outlast a short
/// wait. One that has gone on for a while is likely to go on.
bool Task::hasWaitedToPlan() const {
  return !Policy.learns() ||
         Ran.InWaits + (now() - WaitBegan) >= ChunkSeconds / 4;
}

/// Work can be put off only by a plan that is complete, and that holds whole.
bool Task::prepareToPutOff() {
  Active->Stale |= !std::ranges::all_of(
      Active->Chunks, [](const Chunk &Each) { return Each.Given.hold(); });
  while (!Active->Stale && Active->Open &&
         Ran.PlanningAhead <= std::max(Policy.allowance(), 0.0))
    Ran.PlanningAhead += extend();
  if (Active->Stale || Active->Open)
    return false;
  for (const Chunk &Each : Active->Chunks)
    if (Each.HasWork)
      takePart(Each);
  for (NestSchedule *Each : TakingPart)
    Each->prepareOwnTurn();
  return true;
}

// The execution

const shingle_kernel *Task::begin(const Entry &Given) {
  UnderWay = true;
  Timed = Policy.learns() || localSettings().Report;
  Began = now();
  From = Given;
  Level = threadLevel();
  Ran = {};
  NextChunk = 0;
  Chosen = Policy.begin();
  Reason = Chosen.streams() ? findPlan() : Chosen.Why;
  if (Active && kernelFirst() && !prepareToPutOff())
    NextChunk = SIZE_MAX;
  return Active ? &Active->Root : nullptr;
}

void Task::startExchange() {
  Current = this;
  if (Active && Active->Declared)
    Audit =
        std::make_unique<ConflictAudit>(Where, *Active->Declared, From.Stack);
}

bool Task::hasWork() const {
  // Threads that the exchange has started may be anywhere in it.
  return Active && threadLevel() == Level &&
         (NextChunk < Active->Chunks.size() ||
          (NextChunk == Active->Chunks.size() && Active->Open));
}

void Task::takePart(const Chunk &Due) {
  if (std::exchange(Due.Nest->Done, Due.Units.End) > 0)
    return;
  TakingPart.push_back(Due.Nest);
  Due.Nest->Carrier = pthread_self();
  for (shingle_kernel *Each = &Due.Nest->Owner; Each; Each = Each->Caller)
    Each->TakesPart = true;
}

void Task::runEarly(const Chunk &Due) {
  const auto Lead = [&](bool Early) {
    int Step = Due.Nest->Step;
    for (shingle_kernel *Each = &Due.Nest->Owner; Each; Each = Each->Caller) {
      Each->Due = Early ? Step : -1;
      Step = Each->StepInCaller;
    }
    if (Audit)
      Audit->InKernel = Early;
  };
  const Scoped Outside(Current, nullptr);
  Due.Nest->prepareEarly(Due.Units);
  Lead(true);
  From.Interior(&Active->Root, From.Closure);
  Lead(false);
}

bool Task::work() {
  if (!hasWork())
    return false;
  const Scoped Kept(errno, errno);
  const bool IsNew = NextChunk == Active->Chunks.size();
  if (IsNew && hasWaitedToPlan())
    Ran.PlanningInWaits += extend();
  if (NextChunk >= Active->Chunks.size())
    return false;
  const double Before = now();
  const Chunk &Due = Active->Chunks[NextChunk++];
  if (!IsNew && !kernelFirst() && !Due.Given.hold()) {
    Active->Stale = true;
    NextChunk = SIZE_MAX;
    return false;
  }
  if (!Due.HasWork)
    return true;
  if (!kernelFirst())
    takePart(Due);
  runEarly(Due);
  Ran.Hidden += now() - Before;
  return true;
}

void Task::workIfChecked() {
  if (localSettings().Check || Audit)
    while (work()) {
    }
}

void Task::endExchange() {
  if (std::exchange(Current, nullptr) != this)
    return;
  if (Active && kernelFirst()) {
    const Scoped Unhidden(Ran.Hidden, Ran.Hidden);
    while (work()) {
    }
  } else {
    for (NestSchedule *Each : TakingPart)
      Each->prepareOwnTurn();
  }
  Audit.reset();
}

void Task::finish() {
  // A time loop may be left after MPI_Finalize, when even the clock is gone.
  if (hasClosed())
    return;
  if (Current == this)
    endExchange();
  Ran.Seconds = now() - Began;
  Ran.Overlapped = Active != nullptr;
  Ran.CutShort = Active && Active->CutShort;
  Policy.finish(Ran);
  if (localSettings().Report)
    report();
  for (NestSchedule *Each : TakingPart) {
    Each->Done = 0;
    Each->Carried.clear();
    for (shingle_kernel *Own = &Each->Owner; Own; Own = Own->Caller)
      Own->TakesPart = false;
  }
  TakingPart.clear();
  if (Active)
    reviewPlan();
  Active = nullptr;
  UnderWay = false;
}

void Task::report() const {
  Tally Counted{.MessageBytes = 0,
                .Chosen = Chosen,
                .Streamed = Active && (Active->Open || Active->hasWork()),
                .Bytes = Active ? Active->Bytes : 0,
                .Seconds = Ran.Seconds,
                .CallSeconds = Ran.InWaits - Ran.Hidden,
                .Spent = {Ran.Hidden, Ran.InWaits - Ran.Hidden},
                .Reason = Reason};
  MPI_Comm_size(MPI_COMM_WORLD, &Counted.Ranks);
  Counted.Overlapped = Ran.Hidden > 0 ? Counted.Bytes : 0;
  if (Ran.CutShort)
    Counted.Reason = Governor::OverBudget;
  else if (Active && Ran.Hidden == 0 &&
           Active->Limit != Interpreter::TimeLoopEnds)
    Counted.Reason =
        Counted.Streamed ? "each message was complete before the work went on"
        : !Active->Limit.empty()
            ? Active->Limit.c_str()
            : "every iteration conflicts with the exchange, or with one that "
              "does";
  record(Where, Counted);
}

} // namespace shingle::runtime::exchange
