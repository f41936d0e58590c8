/// \file
/// Takes the loop through the stages of the analysis.
#include "Compiler/Sites/Rounds.h"
#include "Compiler/Dependences/Pipelining.h"
#include "Compiler/Effects/Teams.h"
#include "Compiler/IR/Callees.h"
#include "Compiler/Sites/CallSearch.h"
#include "Compiler/Sites/Nests.h"
#include "Compiler/Sites/Phases.h"
#include "Compiler/Sites/SiteBuilder.h"
#include "Compiler/Sites/StripMining.h"
#include "Compiler/Sites/Threads.h"
#include "Compiler/Sites/WorkBuilder.h"

namespace shingle::compiler {
namespace {

/// Whether \p Statement holds a nest that computes, or a routine of the BLAS.
bool isHeavy(const ir::Node *Statement) {
  return ir::reaches(Statement, [](const ir::Node *N) {
    return ir::is<ir::StridedTouch>(N) ||
           (ir::is<ir::Loop>(N) && !onlyCopies(N) && hasLongIterations(N));
  });
}

/// Makes a fused loop of each stretch of the head, between two statements of
/// calls, and one of the tail. So the runtime can tell them apart.
Effects splitByPhase(const RoundBody &Body, const Region &Code,
                     const Evaluation &Evaluated) {
  Effects Split = Evaluated.Found;
  const auto Makes = [&](const ir::Node *Each) {
    return Code.Phases.at(Each) == Phase::Calls;
  };
  const size_t Last = std::ranges::count_if(Body.Statements, Makes);
  size_t Stretch = 0;
  for (const ir::Node *Each : Body.Statements) {
    const bool InTail = Code.Phases.at(Each) == Phase::Tail;
    if (const auto Done = Evaluated.Facts.Statements.find(Each);
        Done != Evaluated.Facts.Statements.end())
      for (size_t I = Done->second.FirstAccess; I < Done->second.EndAccess; ++I)
        Split.Accesses[I].Loop = InTail ? Last : Stretch;
    Stretch += Makes(Each);
  }
  Split.Loops.resize(Last + 1, LoopEffects(Split.Loops.front()));
  Split.Fused = true;
  return Split;
}

/// Every pass reads what the replayed statements and the arguments read.
std::optional<Refusal> checkReplays(const Effects &Found) {
  for (const Access &Each : Found.Accesses)
    if (Each.Mode == Access::Kind::Reread && namesBuffer(Found, Each))
      return notPipelined(Each.At,
                          "this reads a message ahead of the round's last call",
                          "read it after that call");
  return std::nullopt;
}

std::optional<Refusal> placeGuards(FrontEnd &Language, const RoundBody &Body,
                                   const Region &Code, Work &Made) {
  for (const ir::Node *Each : Body.Statements) {
    const Phase In = Code.Phases.at(Each);
    const auto Tail = std::ranges::find(
        Body.Tails, Each, [](const ir::Nodes &Run) { return Run.front(); });
    if (In != Phase::Head && In != Phase::Calls && Tail == Body.Tails.end())
      continue;
    const auto Text =
        spanOf(Language, In == Phase::Tail ? *Tail : ir::Nodes{Each});
    if (!Text)
      return Text.refusal();
    Made.Guards.push_back({In == Phase::Head    ? Guarded::When::Head
                           : In == Phase::Calls ? Guarded::When::Calls
                                                : Guarded::When::Tail,
                           *Text});
  }
  return std::nullopt;
}

/// Lists the tail's nests, and lets MPI progress in those that can afford it.
void listTail(FrontEnd &Language, const RoundBody &Body, Work &Made) {
  for (const ir::Node *Statement : Body.tail()) {
    if (!holdsLoop(Statement) && isHeavy(Statement))
      Made.Nests.push_back({Statement->At});
    for (const StripMining &Way : findStripMinings(Statement))
      for (size_t I = 0; I < Way.Loops.size(); ++I) {
        const ir::Node *Loop = Way.Loops[I].Loop;
        if (std::ranges::count(Made.Nests, Loop->At, &Nest::At) > 0)
          continue;
        Made.Nests.push_back({Loop->At, onlyCopies(Loop)});
        if (ir::enclosing<ir::Directive>(Loop) || !hasLongIterations(Loop))
          continue;
        if (const auto Syntax = Language.loopSyntax(Way, I, {false, nullptr}))
          Made.Yielding.push_back(*Syntax);
      }
  }
}

OrRefusal<Work> buildPasses(SiteContext &Unit, const RoundBody &Body,
                            const Region &Code) {
  FrontEnd &Language = Unit.Language;
  const ir::Node *Loop = Code.Statements.front();
  Work Made;
  Unit.LastAttempt = Made.Evaluated = std::make_shared<const Evaluation>(
      findEffects(Language.module(), Code, *Language.namesAt(Loop)));
  const Evaluation &Evaluated = *Made.Evaluated;
  if (const auto &Refused = Evaluated.Refused)
    return Refused->Why != Reason::NotFusable
               ? *Refused
               : notPipelined(Refused->At,
                              "this would be repeated in each pass of a round",
                              "give it a statement of its own in the loop");
  const auto Carried = checkPipelining(Code, Evaluated);
  if (!Carried)
    return Carried.refusal();
  if (const auto Refused = checkReplays(Evaluated.Found))
    return *Refused;

  const auto Syntax = syntaxOf(Language, Code, 0, Evaluated);
  if (!Syntax)
    return Syntax.refusal();
  if (Syntax->Form != LoopSyntax::Kind::Counted)
    return Refusal{Reason::LoopForm, Loop->At,
                   "the loop's header cannot be made to repeat a round",
                   "write it as 'for (int i = first; i < bound; i += step)', "
                   "with no 'break'"};
  Made.Loops = {*Syntax};
  Made.First = Syntax->Whole;
  const Effects Split = splitByPhase(Body, Code, Evaluated);
  if (const auto Refused =
          describeWork(Language, Code, Split,
                       std::vector<LoopOrder>(Split.Loops.size()), Made))
    return *Refused;
  for (const SlotId Id : *Carried)
    Made.Described.Checks.push_back({.Mode = Footprint::Kind::Carries,
                                     .First = Evaluated.Facts.Places.at(Id)});
  if (const auto Refused = placeGuards(Language, Body, Code, Made))
    return *Refused;
  listTail(Language, Body, Made);
  return Made;
}

OrRefusal<Work> buildWithReplays(SiteContext &Unit, const RoundBody &Body,
                                 Region Code) {
  auto Built = buildPasses(Unit, Body, Code);
  return !Built && !Unit.LastAttempt->Refused &&
                 replayBookkeeping(Code, Unit.LastAttempt->Facts)
             ? buildPasses(Unit, Body, Code)
             : Built;
}

OrRefusal<Work> buildRounds(SiteContext &Unit, const MarkedStatement &Marked) {
  const ir::Node *Loop = Marked.Statement;
  const RoundBody Body(Loop);
  Region Code{.Statements = {Loop},
              .Strips = {.Loops = {{Loop, Loop}}},
              .Consumed = findSiteCalls(Loop),
              .Settings = Marked.Pragma->Settings};
  if (const auto Refused = checkOutsideDirectives("site", Loop))
    return *Refused;
  if (crewOf(Code) != Crew::Alone)
    return Refusal{Reason::OpenMP, Loop->At,
                   "a team of threads cannot take rounds out of turn",
                   "make the calls outside the parallel region"};
  if (const auto Refused = findPhases(Body, Code))
    return *Refused;
  auto Built = buildWithReplays(Unit, Body, Code);
  if (Built)
    return Built;
  Code.SkipsDiagnostics = true;
  auto Quiet = buildWithReplays(Unit, Body, Code);
  return Quiet || Quiet.refusal().Why != Reason::NotFusable ? Quiet : Built;
}

/// Nothing polls during a routine of the BLAS, so only tiles that are sent
/// eagerly travel then. A reduction would need polls for its sums all the same.
void preferEagerTiles(const ir::Node *Loop, const Work &Built,
                      std::span<const SiteCall> Calls, Clauses &Settings) {
  constexpr int EagerTile = 16000, Depth = 256;
  const auto OnlyMoves = [](const SiteCall &Each) {
    return Each.Op->isCollective() &&
           std::ranges::count(Each.Op->Roles, mpi::Role::Operator) == 0;
  };
  if (!Built.Yielding.empty() || Settings.Tile || Settings.Whole ||
      !std::ranges::all_of(Calls, OnlyMoves) ||
      std::ranges::none_of(RoundBody(Loop).tail(), isHeavy))
    return;
  Settings.Tile = EagerTile;
  Settings.Depth = Settings.Depth ? Settings.Depth : Depth;
}

} // namespace

bool isFollowedByLoop(const Marks &Marked, const ir::Node *Statement) {
  ir::Nodes Passed = {Statement};
  return Marked.extendToLoop(Passed);
}

bool looksLikeRounds(const Marks &Marked, const MarkedStatement &Loop) {
  if (!ir::is<ir::Loop>(Loop.Statement) || !Loop.Pragma->Settings.Match.empty())
    return false;
  const RoundBody Body(Loop.Statement);
  const ir::Nodes Tail = Body.tail();
  if (Tail.empty() || Tail == Body.Statements ||
      std::ranges::any_of(Body.Statements, [&](const ir::Node *Each) {
        return Marked.anyIn(Each);
      }))
    return false;
  // An arm's loop may well unpack a halo, however heavy it looks.
  const ir::Nodes Outermost =
      Tail.back()->Parent == Body.Statements.front()->Parent ? Body.Tails.back()
                                                             : ir::Nodes();
  if (allAre(findSiteCalls(Loop.Statement), {mpi::Family::Collective}) ||
      std::ranges::any_of(Outermost, isHeavy))
    return true;
  return std::ranges::any_of(Tail, holdsLoop) &&
         !isFollowedByLoop(Marked, Loop.Statement);
}

OrRefusal<Site> planRounds(SiteContext &Unit, const MarkedStatement &Loop) {
  using enum mpi::Family;
  const CallGroup Group{{Loop.Statement}};
  const std::vector<SiteCall> Calls = Group.calls();
  if (!allAre(Calls, {Collective}) &&
      !allAre(Calls, {Send, Receive, Exchange, Start, Wait}))
    return notPipelined(Calls.front().Call->At,
                        "a round has both collectives and other calls",
                        "make one kind in a loop of its own");
  if (const auto Refused = Unit.Ranks.check(Loop.Statement, Calls))
    return *Refused;
  auto Built = buildRounds(Unit, Loop);
  if (!Built)
    return Built.refusal();
  auto Made = buildSite(Unit.Language, Site::Kind::Rounds, *Loop.Pragma,
                        Loop.Statement, Group, &*Built);
  if (!Made)
    return Made;
  preferEagerTiles(Loop.Statement, *Built, Calls, Made->Settings);
  Made->FinishAt = Made->Start.End;
  attachWork(*Made, std::move(*Built));
  return Made;
}

} // namespace shingle::compiler
