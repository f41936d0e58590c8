/// \file
/// Each search tries its candidates from the longest to the shortest.
#include "Compiler/Sites/Producers.h"
#include "Compiler/Effects/SmallCalls.h"
#include "Compiler/Sites/CallSearch.h"
#include "Compiler/Sites/Fusion.h"
#include "Compiler/Sites/Handover.h"
#include "Compiler/Sites/Hoisting.h"
#include "Compiler/Sites/Nests.h"
#include "Compiler/Sites/SiteBuilder.h"
#include "Compiler/Sites/StripMining.h"

#include <span>

namespace shingle::compiler {
namespace {

constexpr auto Role = Site::Kind::Producer;
/// How many of a wrapper's calls a site may take, if it leaves the rest.
constexpr size_t MaxLeading = 6;

/// Whether the first \p Count calls can be streamed without the rest. The two
/// arms of a branch stand in for each other on different ranks, so either both
/// stream or neither does.
bool canPart(std::span<const SiteCall> Calls, size_t Count) {
  for (const SiteCall &Kept : Calls.first(Count))
    for (const SiteCall &Left : Calls.subspan(Count))
      for (const auto &[If, Then] : Kept.Branches)
        if (std::ranges::count(Left.Branches, SiteCall::Branch{If, !Then}) > 0)
          return false;
  return true;
}

OrRefusal<BuiltWork> feed(SiteContext &Unit, const RegionPlan &Planned,
                          const Clauses &Settings) {
  const auto Refused = checkCalls(Unit, Planned.Produced, Settings, Role);
  if (Refused)
    return *Refused;
  auto Built = buildOrHandOver(Unit, Planned);
  if (!Planned.Consumed.Statements.empty() ||
      (Built && !holdsMessageBack(*Built->Made.Evaluated)))
    return Built;
  auto Fused = fuseWithPack(Unit, Planned);
  const bool Gains =
      Fused && Fused->Fed.front() &&
      (advanceTogether(Fused->Made.Described) || !Built || !Built->Fed.front());
  return Gains ? std::move(*Fused) : Built;
}

/// Whether tiles can be expected to leave while the marked loop runs.
bool flows(const OrRefusal<Producer> &Planned) {
  return Planned && Planned->Built.Fed.front() &&
         !holdsMessageBack(*Planned->Built.Made.Evaluated) &&
         advanceTogether(Planned->Built.Made.Described);
}

/// A wrapper may go on to collectives that the loop does not feed, and that
/// \p OfAll refuses.
OrRefusal<BuiltWork> feedLeadingCalls(SiteContext &Unit, RegionPlan &Planned,
                                      const Clauses &Settings,
                                      const Refusal &OfAll) {
  const std::vector<SiteCall> Calls = Planned.Produced.calls();
  if (!allAre(Calls, {mpi::Family::Collective, mpi::Family::CollectiveStart,
                      mpi::Family::Wait}))
    return OfAll;
  for (size_t Count = std::min(Calls.size() - 1, MaxLeading); Count > 0;
       --Count) {
    if (!canPart(Calls, Count))
      continue;
    Planned.Produced.Leading = Count;
    if (auto Built = feed(Unit, Planned, Settings); Built && Built->Fed.back())
      return Built;
  }
  return OfAll;
}

/// Completes \p Planned, which ends in the first call's statement.
OrRefusal<BuiltWork> feedCalls(SiteContext &Unit, const Marks &Marked,
                               RegionPlan &Planned, const Clauses &Settings,
                               const WayToCall &Way) {
  Planned.Produced =
      Marked.groupFrom(Planned.Statements.back(), Settings, Role, &Way);
  ir::Nodes &Calling = Planned.Produced.Statements;
  Planned.Statements.insert(Planned.Statements.end(), Calling.begin() + 1,
                            Calling.end());
  // The far end of a match counts on the whole group.
  if (!Settings.Match.empty())
    return feed(Unit, Planned, Settings);
  for (; Calling.size() > 1; Calling.pop_back(), Planned.Statements.pop_back())
    if (auto Built = feed(Unit, Planned, Settings); Built && Built->Fed.back())
      return Built;
  auto Built = feed(Unit, Planned, Settings);
  return Built ? Built
               : feedLeadingCalls(Unit, Planned, Settings, Built.refusal());
}

/// A `match` on the call holds for the loop that feeds it.
Mark withMatchOf(Mark Pragma, const MarkedStatement *Call) {
  Clauses &Own = Pragma.Settings;
  if (!Call || !Own.Match.empty())
    return Pragma;
  const Clauses &Theirs = Call->Pragma->Settings;
  Own.Match = Theirs.Match;
  if (!Own.Tile && !Own.Whole) {
    Own.Tile = Theirs.Tile;
    Own.Whole = Theirs.Whole;
  }
  return Pragma;
}

/// Completes \p Planned, which runs from the marked loop to the first call.
OrRefusal<Producer> finishProducer(SiteContext &Unit, const Marks &Marked,
                                   RegionPlan Planned, const Mark &Pragma,
                                   const WayToCall &Way) {
  auto Built = feedCalls(Unit, Marked, Planned, Pragma.Settings, Way);
  if (!Built)
    return Built.refusal();
  auto Made =
      buildSite(Unit.Language, Role, Pragma, Way.Start, Planned.Produced);
  if (!Made)
    return Made.refusal();
  for (const ir::Node *Each : Planned.Hoisted)
    Built->Made.Hoisted.push_back(*Unit.Language.statementSyntax(Each));
  Made->SharesWork = !Planned.Consumed.Statements.empty();
  if (!Made->SharesWork)
    attachWork(*Made, Built->Made);
  return Producer{std::move(*Made), Planned.Produced, std::move(*Built)};
}

/// For a loop whose next call it cannot feed, as \p Nearest shows. This goes on
/// past small calls, and then also moves what it can ahead of the loop.
std::optional<Producer> planFurther(SiteContext &Unit, const Marks &Marked,
                                    const MarkedStatement &Loop,
                                    const OrRefusal<Producer> &Nearest) {
  // Which send the far end of a match has marked is a guess, unless the first
  // cannot be meant.
  const bool Matched = !Loop.Pragma->Settings.Match.empty();
  const auto Way = findWayToCall(Loop.Statement, [&](const ir::Node *Each) {
    const std::vector<SiteCall> Calls = findSiteCalls(Each);
    return !Marked.anyIn(Each) &&
           std::ranges::all_of(Calls, isSmallCall, &SiteCall::Call) &&
           (!Matched || (!Nearest && isFollowedBySend(Each)));
  });
  if (!Way)
    return std::nullopt;
  const Mark Pragma =
      withMatchOf(*Loop.Pragma, Marked.on(Way->Statements.back()));
  RegionPlan Planned{.Settings = Pragma.Settings,
                     .Statements = Way->Statements,
                     .Looping = Loop.Statement,
                     .MustFuse = true};
  // After a barrier, other ranks may change memory that they share.
  Planned.PassesCalls = protocolOf({{Way->Statements.back()}},
                                   Pragma.Settings) == Protocol::Collective &&
                        !Unit.Language.module().Facts.SharedMemory;
  if (Planned.PassesCalls)
    if (auto Made = finishProducer(Unit, Marked, Planned, Pragma, *Way);
        flows(Made))
      return std::move(*Made);
  if (!hoistAboveLoop(Unit, Marked, Planned))
    return std::nullopt;
  auto Made = finishProducer(Unit, Marked, Planned, Pragma, *Way);
  // The site's variable must end before any object that has moved. Text moves
  // to where the site starts, which must be the loop.
  return flows(Made) && !Made->Made.HoistTo && Made->Group.Posted.empty()
             ? std::optional(std::move(*Made))
             : std::nullopt;
}

} // namespace

OrRefusal<Producer> planProducer(SiteContext &Unit, const Marks &Marked,
                                 const MarkedStatement &Loop,
                                 const RegionPlan *Consuming) {
  const auto Way = findWayToCall(Loop.Statement);
  if (!Way)
    return Way.refusal();
  if (Consuming && Way->Start != Loop.Statement)
    return Refusal{Reason::Conflict, Loop.Pragma->At,
                   "the loop feeds a call outside this branch",
                   "bring both calls and the loop into one block"};
  const Mark Pragma =
      withMatchOf(*Loop.Pragma, Marked.on(Way->Statements.back()));
  RegionPlan Planned = Consuming ? *Consuming : RegionPlan();
  if (!Consuming || Pragma.Settings.Writes || Pragma.Settings.AnyOrder)
    Planned.Settings = Pragma.Settings;
  if (Consuming)
    Planned.Statements.pop_back();
  std::ranges::copy(Way->Statements, std::back_inserter(Planned.Statements));
  Planned.Looping = Loop.Statement;
  Planned.MustFuse = true;

  auto Nearest = finishProducer(Unit, Marked, Planned, Pragma, *Way);
  if (Consuming || Unit.Plain || flows(Nearest) || !holdsLoop(Loop.Statement))
    return Nearest;
  const auto Attempt = Unit.LastAttempt;
  auto Further = planFurther(Unit, Marked, Loop, Nearest);
  Unit.LastAttempt = Attempt;
  return Further ? std::move(*Further) : Nearest;
}

std::optional<Site> planEarlyStart(SiteContext &Unit, const Marks &Marked,
                                   const MarkedStatement &Call,
                                   const CallGroup &Group, Location Earliest) {
  const ir::Node *Block = Call.Statement->Parent;
  if (!ir::is<ir::Block>(Block))
    return std::nullopt;
  const auto End = std::ranges::find(Block->Parts, Call.Statement);
  auto Begin = End;
  while (Begin != Block->Parts.begin() &&
         static_cast<size_t>(End - Begin) < MaxMoved && !callsMpi(Begin[-1]) &&
         !Marked.anyIn(Begin[-1]) &&
         !Unit.Language.module().sources().isBefore(Begin[-1]->At, Earliest))
    --Begin;
  ir::Nodes Loops;
  std::copy_if(Begin, End, std::back_inserter(Loops), holdsLoop);
  if (Loops.empty() || checkCalls(Unit, Group, Call.Pragma->Settings, Role))
    return std::nullopt;

  for (const ir::Node *First : Loops) {
    RegionPlan Planned{.Settings = Call.Pragma->Settings,
                       .Statements = {std::find(Begin, End, First), End},
                       .Produced = Group,
                       .Looping = Loops.back(),
                       .InParts = true};
    std::ranges::copy(Group.Statements, std::back_inserter(Planned.Statements));
    // The clauses speak only of what follows the pragma.
    Planned.Settings.Writes.reset();
    Planned.Settings.Private = Planned.Settings.Bounds = {};
    Planned.Settings.AnyOrder = false;
    const auto Built = buildWork(Unit, Planned);
    if (!Built)
      continue;
    if (auto Made =
            buildSite(Unit.Language, Role, *Call.Pragma, First, Group)) {
      Made->Works = {Built->Made};
      return std::move(*Made);
    }
  }
  return std::nullopt;
}

} // namespace shingle::compiler
