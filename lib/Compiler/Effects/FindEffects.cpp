/// \file
/// Runs the statements of a region in turn, and gathers the results.
#include "Compiler/Effects/Lifetimes.h"
#include "Compiler/Effects/Passes.h"
#include "Compiler/Effects/Sections.h"
#include "Compiler/Effects/TeamInputs.h"
#include "Compiler/Effects/Teams.h"

namespace shingle::compiler {
namespace {

/// If the loop may be skipped, what follows it may run without a new part. So
/// the accesses from \p First on are given to the part before the loop too.
void copyPastSkippedLoop(Effects &Found, size_t First) {
  if (std::ranges::none_of(Found.Loops, [](const LoopEffects &Loop) {
        return Loop.Self && Loop.Self->Outer && !Loop.Nested;
      }))
    return;
  std::vector<Access> &Accesses = Found.Accesses;
  for (size_t I = First, End = Accesses.size(); I < End; ++I)
    if (!Accesses[I].Loop && Accesses[I].Statement == Found.LoopsAfter + 1) {
      Accesses.push_back(Accesses[I]);
      --Accesses.back().Statement;
    }
}

/// \p Made as a later region knows it. A buffer's name is now only a hint,
/// since it may have come to mean other memory.
CallEffects recalled(CallEffects Made) {
  Made.Guards = nullptr;
  for (CallEffects::Argument &Each : Made.Arguments) {
    Each.Value.reset();
    Each.Base = Each.Base ? leadingInto(Each.Base, {}) : nullptr;
  }
  return Made;
}

} // namespace

Evaluation findEffects(const ir::Module &Program, const Region &Code,
                       const Names &Visible) {
  assert(!Code.Statements.empty());
  Context C(Program, Code, Visible);
  Effects &Found = C.Record.Found;
  const ir::Function *Method = Code.function()->SelfOf;
  C.Run.Frames.push_back({Code.function(), nullptr,
                          Method ? C.Address.self(Method->Object) : LValue()});
  C.Facts.Headers.resize(Code.Strips.Loops.size());
  if (Code.Earlier)
    std::ranges::transform(Code.Earlier->Calls, std::back_inserter(Found.Calls),
                           recalled);
  noteSections(C);

  const ir::Nodes &Fused = Code.Strips.Fused;
  for (const ir::Node *Statement : Code.Statements) {
    const auto InFused = std::ranges::find(Fused, Statement);
    if (InFused != Fused.end() && InFused != Fused.begin())
      continue;
    if (Code.PartStarts.contains(Statement))
      C.Facts.PartStarts[++C.Where.Statement] = Statement;
    const size_t First = Found.Accesses.size();
    if (InFused != Fused.end())
      executeFused(C);
    else if (Code.Surveys)
      executeWatched(C, Statement);
    else
      execute(C, Statement);
    C.Where.PastClauses |=
        Code.Produced.empty() &&
        (Code.Strips.Loops.empty() ? C.Run.Tally.ExternalCalls
                                   : C.Where.StripLoopsDone) > 0;
    copyPastSkippedLoop(Found, First);
  }
  if (Code.Serves) {
    const size_t First = Found.Accesses.size();
    leaveScope(C, 0);
    copyPastSkippedLoop(Found, First);
  }
  Found.Statements = C.Where.Statement + 1;

  for (size_t I = 0; I < Found.Loops.size(); ++I)
    if (!Found.Loops[I].Self)
      C.Run.refuse(Reason::NoLoop, Code.Strips.Loops[I].Loop->At,
                   "the loop never runs", "mark a loop that does");
  if (Found.Calls.size() != Code.Consumed.size() + Code.Produced.size())
    C.Run.refuse(Reason::NoCall, Code.Statements.back()->At,
                 "the MPI call is never made",
                 "mark the code beside a call that is");
  if (!C.Run.refusal() && crewOf(Code) == Crew::Team)
    C.Facts.TeamInputs = findTeamInputs(C);
  assert(C.Run.Frames.size() == 1 && C.Exits.empty() && !C.Run.isDryRun());
  return {C.Run.refusal(), std::move(Found), std::move(C.Scalars.Uses),
          std::move(C.Facts)};
}

} // namespace shingle::compiler
