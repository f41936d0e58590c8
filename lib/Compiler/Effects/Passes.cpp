/// \file
/// Sets the position for each kind of statement, and executes it as usual.
#include "Compiler/Effects/Passes.h"
#include "Support/Scoped.h"

namespace shingle::compiler {
namespace {

void executeOnce(Context &C, const ir::Node *N, const OneTime &Once) {
  const Scoped NotAgain(C.Where.Repeated, false);
  const Scoped Early(C.Where.InPrologue, !Once.Last);
  // Each statement of a prologue is a part, so that what comes before a call
  // is over when the call is made.
  C.Where.Statement =
      Once.Last ? C.Record.Found.LoopsAfter + 1 : C.Where.Statement + 1;
  C.Facts.OncePart[N] = C.Where.Statement;
  const ScalarTracker::Watch Changes(C.Scalars);
  execute(C, N);
  // Later strips do not set these.
  for (const SlotId Id : Changes.Written)
    C.Now.Defined.erase(Id);
}

void notePlaces(Context &C, const std::set<SlotId> &Written) {
  for (const SlotId Id : Written)
    if (C.Vars.isOuter(Id) && !Id.Variable->Ty->Volatile &&
        !Id.Variable->Ty->Atomic && C.Visible.spell(*Id.Variable) &&
        C.Visible.hasAddress(*Id.Variable))
      if (const LValue Where = C.Vars.locate(Id.Variable);
          Where.Base && Where.Object)
        C.Facts.Places.emplace(Id, *Where.Object);
}

} // namespace

void executeFused(Context &C) {
  C.Now.Defined.clear();
  {
    const Scoped Again(C.Where.Repeated, true);
    for (const ir::Node *Each : C.Code.Strips.Fused)
      execute(C, Each);
  }
  C.Where.Statement = C.Record.Found.LoopsAfter + 1;
  C.Scalars.Uses.BlockComplete = !C.Run.refusal();
}

bool executeInItsPass(Context &C, const ir::Node *N) {
  if (N == C.InPass)
    return false;
  for (const OneTime &Each : C.Code.Strips.Once)
    if (std::ranges::count(Each.Statements, N) && C.Run.isAt(Each.Through)) {
      const Scoped Inside(C.InPass, N);
      executeOnce(C, N, Each);
      return true;
    }
  const auto Found = C.Code.Phases.find(N);
  if (Found == C.Code.Phases.end())
    return false;
  const bool Calls = Found->second == Phase::Calls;
  const Scoped Inside(C.InPass, N);
  const Scoped Again(C.Where.Repeated, Found->second != Phase::Head &&
                                           Found->second != Phase::Tail);
  const Scoped Calling(C.Where.InRoundCalls, Calls);
  const bool Forks = Found->second == Phase::Fork;
  const ir::Node *Watched = Forks ? ir::get<ir::If>(N).Test : N;
  executeWatched(C, Watched);
  if (auto Done = C.Facts.Statements.extract(Watched)) {
    notePlaces(C, Done.mapped().Written);
    C.Facts.Statements[N] = std::move(Done.mapped());
  }
  // Its test has no effect, so it may be made again.
  if (Forks)
    execute(C, N);
  return true;
}

void executeWatched(Context &C, const ir::Node *N) {
  const std::vector<Access> &Accesses = C.Record.Found.Accesses;
  const size_t First = Accesses.size();
  const EffectSummary Before = C.Run.Tally;
  std::set<SlotId> Defined = std::exchange(C.Now.Defined, {});
  const ScalarTracker::Watch Changes(C.Scalars);
  execute(C, N);
  const EffectSummary Done = C.Run.since(Before);
  StatementFacts Facts{First,
                       Accesses.size(),
                       Changes.Created,
                       Changes.Written,
                       C.Now.Defined,
                       Changes.Exposed,
                       Done.OrderedCalls > 0,
                       Done.SharedReads > 0,
                       Done.Stores + Done.ExternalCalls > 0};
  Facts.Written.insert(Facts.Made.begin(), Facts.Made.end());
  C.Now.Defined.merge(Defined);
  if (!C.Run.isDryRun() && !C.Run.refusal())
    C.Facts.Statements[N] = std::move(Facts);
}

} // namespace shingle::compiler
