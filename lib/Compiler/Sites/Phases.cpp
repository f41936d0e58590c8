/// \file
/// A statement's place among the calls gives its phase, unless it is replayed.
#include "Compiler/Sites/Phases.h"
#include "Compiler/IR/Callees.h"
#include "Compiler/Sites/CallSearch.h"
#include "Compiler/Sites/Nests.h"
#include "Compiler/Sites/StripMining.h"

namespace shingle::compiler {
namespace {

ir::Nodes::const_iterator endOfCalls(const ir::Nodes &Run) {
  return std::find_if(Run.rbegin(), Run.rend(), callsMpi).base();
}

/// Whether \p N makes calls under a test that can be repeated, in arms that
/// have room for more tests.
bool canFork(const ir::Node *N) {
  const auto *Branch = ir::as<ir::If>(N);
  return Branch && callsMpi(N) && Branch->Setup.empty() &&
         !mayHaveSideEffects(Branch->Test) && ir::is<ir::Block>(Branch->Then) &&
         (!Branch->Else || ir::is<ir::Block>(Branch->Else) ||
          canFork(Branch->Else));
}

/// Whether an arm of the fork \p N has a loop after its calls.
bool worksAfterCalls(const ir::Node *N) {
  const auto &Branch = ir::get<ir::If>(N);
  return std::ranges::any_of(
      ir::Nodes{Branch.Then, Branch.Else}, [](const ir::Node *Arm) {
        const ir::Nodes Run = statementsOf(Arm);
        const auto End = endOfCalls(Run);
        return End != Run.begin() &&
               (std::any_of(End, Run.end(), holdsLoop) ||
                (canFork(End[-1]) && worksAfterCalls(End[-1])));
      });
}

/// A request that is waited for before it is started is an earlier round's, and
/// the runtime must see that before the next start overwrites its handle.
std::optional<Refusal> checkRoundCalls(const ir::Node *Statement) {
  bool Waited = false;
  for (const SiteCall &Each : findSiteCalls(Statement)) {
    if (Each.Op->Kind == mpi::Family::Start && Waited)
      return notPipelined(
          Each.Call->At, "this starts a request after a wait, in one statement",
          "start all requests of a round, and then wait");
    Waited |= Each.Op->Kind == mpi::Family::Wait;
  }
  if (ir::is<ir::Declarations>(Statement))
    return notPipelined(Statement->At, "a declaration holds the call",
                        "declare the variable first, and then assign to it");
  return std::nullopt;
}

/// The record that \p N makes as a variable or a temporary, or null.
const ir::Record *recordMadeBy(const ir::Node *N) {
  const ir::Type *Ty = ir::is<ir::Declare>(N)
                           ? ir::get<ir::Declare>(N).Named->Ty
                       : ir::is<ir::Temporary>(N) ? N->Ty
                                                  : nullptr;
  return Ty ? Ty->innermost()->Layout : nullptr;
}

bool makesStorage(const ir::Node *N) {
  return ir::is<ir::Allocate>(N) ||
         (recordMadeBy(N) && recordMadeBy(N)->OwnsElements);
}

bool endsInCode(const ir::Node *N) {
  const ir::Record *Made = recordMadeBy(N);
  return Made && (Made->RunsCodeAtEnd || Made->ClosesFile);
}

/// Whether each loop that \p Statement runs is as short as one over the axes of
/// a grid.
bool takesFewSteps(const ir::Node *Statement, const RegionFacts &Facts) {
  constexpr int64_t Few = 16;
  return !ir::reaches(Statement, [&](const ir::Node *N) {
    const auto Found = Facts.Trips.find(N);
    return ir::is<ir::StridedTouch>(N) ||
           (ir::is<ir::Loop>(N) &&
            (Found == Facts.Trips.end() ||
             Found->second.constant().value_or(Few + 1) > Few));
  });
}

} // namespace

RoundBody::RoundBody(const ir::Node *Loop) {
  add(statementsOf(ir::get<ir::Loop>(Loop).Body), /*InFork=*/false);
}

void RoundBody::add(const ir::Nodes &Run, bool InFork) {
  const auto End = endOfCalls(Run);
  Statements.insert(Statements.end(), Run.begin(), End);
  // An `else if` has no room for a test of its phase, so it is a fork too.
  if (End != Run.begin() && canFork(End[-1]) &&
      ((InFork && Run.size() == 1) || worksAfterCalls(End[-1]))) {
    Forks.insert(End[-1]);
    const auto &Branch = ir::get<ir::If>(End[-1]);
    for (const ir::Node *Arm : {Branch.Then, Branch.Else})
      add(statementsOf(Arm), /*InFork=*/true);
  }
  Statements.insert(Statements.end(), End, Run.end());
  if (End != Run.end())
    Tails.emplace_back(End, Run.end());
}

ir::Nodes RoundBody::tail() const {
  ir::Nodes All;
  for (const ir::Nodes &Each : Tails)
    std::ranges::copy(Each, std::back_inserter(All));
  return All;
}

std::optional<Refusal> findPhases(const RoundBody &Body, Region &Code) {
  const ir::Nodes Tail = Body.tail();
  for (const ir::Node *Each : Body.Statements) {
    const Phase In = std::ranges::count(Tail, Each) ? Phase::Tail
                     : Body.Forks.contains(Each)    ? Phase::Fork
                     : callsMpi(Each)               ? Phase::Calls
                     : ir::is<ir::Declarations>(Each) || onlySetsVariables(Each)
                         ? Phase::Replayed
                         : Phase::Head;
    Code.Phases[Each] = In;
    if (auto Refused =
            In == Phase::Calls ? checkRoundCalls(Each) : std::nullopt)
      return Refused;
    if ((In == Phase::Head || In == Phase::Calls) && mayContinue(Each))
      return notPipelined(Each->At, "this may skip the rest of the round",
                          "put the rest under an 'else'");
    if (In == Phase::Replayed && ir::reaches(Each, makesStorage))
      return notPipelined(Each->At, "this would be made again in each pass",
                          "make it above the loop");
    if (ir::is<ir::Declarations>(Each) && contains(Each, endsInCode))
      return notPipelined(Each->At, "this object's destructor is in no phase",
                          "put braces round the statements that use it");
  }
  return std::nullopt;
}

bool replayBookkeeping(Region &Code, const RegionFacts &Facts) {
  bool Any = false;
  for (const auto &[Statement, Done] : Facts.Statements) {
    Phase &In = Code.Phases.at(Statement);
    if (In == Phase::Head && !Done.Written.empty() && !Done.Stores &&
        !Done.Ordered && takesFewSteps(Statement, Facts) &&
        !ir::reaches(Statement, makesStorage)) {
      In = Phase::Replayed;
      Any = true;
    }
  }
  return Any;
}

} // namespace shingle::compiler
