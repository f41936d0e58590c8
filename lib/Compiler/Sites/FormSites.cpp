/// \file
/// Decides what kind of site each pragma makes, and links sites into chains:
///
///     marked loop -> producer -> its call is marked too -> consumer
///                        ^                                    |
///                        +------ its loop is marked too ------+
#include "Compiler/Sites/FormSites.h"
#include "Compiler/Sites/CallSearch.h"
#include "Compiler/Sites/Consumers.h"
#include "Compiler/Sites/Fusion.h"
#include "Compiler/Sites/Handover.h"
#include "Compiler/Sites/Missing.h"
#include "Compiler/Sites/Producers.h"
#include "Compiler/Sites/Rounds.h"
#include "Compiler/Sites/SiteBuilder.h"
#include "Compiler/Sites/SiteTable.h"
#include "Compiler/Sites/StripMining.h"
#include "Compiler/Sites/WaitGroups.h"

namespace shingle::compiler {
namespace {

using enum mpi::Family;

bool isBareCall(const ir::Node *Statement) {
  return ir::is<ir::Call, ir::LibraryCall, ir::MpiCall>(asWritten(Statement)) &&
         !holdsLoop(Statement);
}

class ChainBuilder {
public:
  ChainBuilder(SiteContext &Unit, const std::vector<MarkedStatement> &All)
      : Unit(Unit), All(All), Marked(All), Accepted(Unit, All) {}

  FunctionSites run() {
    for (const MarkedStatement &Each : All) {
      if (Accepted.hasVerdict(*Each.Pragma))
        continue;
      Unit.LastAttempt = nullptr;
      startChain(Each);
      assert(Accepted.hasVerdict(*Each.Pragma) &&
             "every pragma gets a verdict");
      Accepted.verdictOn(Each.Pragma->At).LastAttempt = Unit.LastAttempt;
    }
    return Accepted.take();
  }

private:
  struct Consumer {
    Site Made;
    /// The producer that shares its loop, if any.
    std::optional<Producer> Next;
  };

  void startChain(const MarkedStatement &First) {
    if (const MarkedStatement *Loop = loopThatAwaits(All, First);
        Loop && !Accepted.hasVerdict(*Loop->Pragma))
      startChain(*Loop);
    if (Accepted.hasVerdict(*First.Pragma))
      return;
    const std::vector<SiteCall> Calls = findSiteCalls(First.Statement);
    const bool Repeats =
        !Calls.empty() && std::ranges::all_of(Calls, &SiteCall::InLoop);
    if (Repeats && (allAre(Calls, {Send}) || allAre(Calls, {Receive})))
      return aggregate(First);
    if (Repeats && pipeline(First))
      return;
    Chain Sites;
    if (!Calls.empty() && (!ir::is<ir::Loop>(First.Statement) ||
                           allAre(Calls, {Exchange, Start, Wait})))
      addConsumer(Sites, First,
                  Marked.groupFrom(First.Statement, First.Pragma->Settings,
                                   Site::Kind::Consumer));
    else if (const auto Made = planProducer(Unit, Marked, First))
      addProducer(Sites, *Made);
    else
      refuseProducer(First, Made.refusal());
    Accepted.commit(Sites, First.Statement);
  }

  void aggregate(const MarkedStatement &Loop) {
    const CallGroup Group{{Loop.Statement}};
    const auto Refused =
        checkAggregation(Unit, Loop.Statement, Loop.Pragma->Settings);
    auto Made = Refused ? *Refused
                        : buildSite(Unit.Language, Site::Kind::Aggregation,
                                    *Loop.Pragma, Loop.Statement, Group);
    if (!Made)
      return refuse(Loop, Group, Made.refusal());
    Made->FinishAt = Made->Start.End;
    Accepted.commit({*Made}, Loop.Statement);
  }

  /// Gives false if the loop is to be tried as another kind of site.
  bool pipeline(const MarkedStatement &Loop) {
    if (Unit.Plain || !looksLikeRounds(Marked, Loop))
      return false;
    auto Made = planRounds(Unit, Loop);
    if (Made)
      Accepted.commit({*Made}, Loop.Statement);
    else if (allAre(findSiteCalls(Loop.Statement), {Exchange, Start, Wait}) &&
             isFollowedByLoop(Marked, Loop.Statement))
      return false;
    else
      refuse(Loop, {{Loop.Statement}}, Made.refusal());
    return true;
  }

  void addProducer(Chain &Sites, const Producer &Planned) {
    Sites.push_back(Planned.Made);
    const size_t Length = Sites.size();
    // A consumer could not check a receive that was made before it began.
    const MarkedStatement *Call =
        Planned.Group.Posted.empty()
            ? Marked.on(Planned.Group.Statements.front())
            : nullptr;
    if (Call)
      addConsumer(Sites, *Call, Planned.Group);
    if (Sites.size() == Length)
      mergePragmas(Planned.Group, Call, Sites.back());
  }

  void addConsumer(Chain &Sites, const MarkedStatement &Call,
                   const CallGroup &Group) {
    const Clauses &Settings = Call.Pragma->Settings;
    if (const auto Early =
            Sites.empty() && Settings.Whole
                ? planEarlyStart(Unit, Marked, Call, Group, LastFinish)
                : std::nullopt)
      Sites.push_back(*Early);
    const bool Shares = !Sites.empty();
    const auto Refused =
        Shares ? std::nullopt
               : checkCalls(Unit, Group, Settings, Site::Kind::Consumer);
    auto Found =
        Refused
            ? *Refused
            : findConsumer(Call, withBarriers(Unit, Marked, Group, Settings));
    if (!Found && !Shares)
      return refuse(Call, Group, Found.refusal());
    if (!Found) {
      // The producer of these calls is kept. If this is a second pragma, it is
      // merged into that site, and its verdict says why no work follows.
      if (Sites.back().At != Call.Pragma->At) {
        Sites.back().OtherPragmas.push_back(Call.Pragma->Text);
        Accepted.verdictOn(Call.Pragma->At) = {.At = Call.Pragma->At,
                                               .Refused = Found.refusal(),
                                               .Subject = Verdict::Kind::Call};
      }
      return;
    }

    Site &Made = Found->Made;
    LastFinish = Made.FinishAt;
    Made.SharesCalls = Shares;
    if (Shares)
      Sites.back().Calls = Made.Calls;
    mergePragmas(Group, &Call, Made);
    Sites.push_back(Made);
    if (Found->Next)
      addProducer(Sites, *Found->Next);
  }

  OrRefusal<Consumer> findConsumer(const MarkedStatement &Call,
                                   const CallGroup &Group) {
    const Clauses &Settings = Call.Pragma->Settings;
    RegionPlan Planned = planConsumer(Unit, Marked, Settings, Group);
    std::optional<Producer> Next;
    if (const MarkedStatement *Loop = Marked.on(Planned.Looping)) {
      // One loop cannot serve two sites apart. If it cannot serve both
      // together, its own pragma comes first.
      auto Both = planProducer(Unit, Marked, *Loop, &Planned);
      if (Both)
        Next = std::move(*Both);
      else if (planProducer(Unit, Marked, *Loop))
        return Both.refusal();
      else if (Loop->Pragma->Settings.Writes)
        Planned.Settings = Loop->Pragma->Settings;
    }
    const bool Whole =
        Settings.Whole || protocolOf(Group, Settings) == Protocol::Ordinary;
    const auto Fused =
        Next || Whole ? std::nullopt : fuseWithUnpack(Unit, Marked, Planned);
    auto Built = Next    ? Next->Built
                 : Fused ? *Fused
                         : buildConsumer(Unit, Marked, Planned, Whole);
    // With no loop, a receive may still overlap the send that passes it on.
    if (!Built && !Whole && forwards(Group)) {
      Planned = {.Statements = Group.Statements, .Consumed = Group};
      if (auto Alone = buildWork(Unit, Planned))
        Built = std::move(Alone);
    }
    if (!Built)
      return Built.refusal();
    auto Made = buildSite(Unit.Language, Site::Kind::Consumer, *Call.Pragma,
                          Call.Statement, Group, &Built->Made);
    if (!Made)
      return Made.refusal();
    const auto Last = Unit.Language.statementSyntax(Planned.Statements.back());
    if (!Last)
      return Last.refusal();
    attachWork(*Made, Built->Made);
    if (Built->Later)
      Made->Works.push_back(*Built->Later);
    Made->FinishAt = Last->End;
    return Consumer{std::move(*Made), std::move(Next)};
  }

  /// Gives \p Made the pragmas on the calls of \p Group, other than its \p Own.
  void mergePragmas(const CallGroup &Group, const MarkedStatement *Own,
                    Site &Made) const {
    for (const ir::Nodes *Row : {&Group.Posted, &Group.Statements})
      for (const ir::Node *Each : *Row)
        if (const MarkedStatement *Merged = Marked.on(Each);
            Merged && Merged != Own)
          Made.OtherPragmas.push_back(Merged->Pragma->Text);
  }

  void refuseProducer(const MarkedStatement &Loop, const Refusal &Why) {
    if (callsMpi(Loop.Statement))
      return refuse(Loop, {{Loop.Statement}}, Why);
    CallGroup Group;
    // Of several sends, the one that the far end has marked would be a guess.
    if (const auto Way = findWayToCall(Loop.Statement);
        Way && !(Why.Why == Reason::NothingEarly &&
                 !findSiteCalls(Way->Statements.back()).front().Op->isStart() &&
                 isFollowedBySend(Way->Statements.back()))) {
      const WayToCall Unanalysed{{}, Way->Start};
      Group = Marked.groupFrom(Way->Statements.back(), Loop.Pragma->Settings,
                               Site::Kind::Producer, &Unanalysed);
    }
    refuse(Loop, Group,
           mayHideLoop(Loop.Statement) || findHandover(Unit, Loop.Statement) ||
                   (Loop.Pragma->Settings.AnyOrder &&
                    !findPanelProducts(Loop.Statement).empty())
               ? Why
               : noLoopIn(Loop.Statement));
  }

  /// The peers of a matched site will stream, so its calls are rewritten all
  /// the same, as a site with no work.
  void refuse(const MarkedStatement &Refusing, const CallGroup &Group,
              const Refusal &Why) {
    const Mark &Pragma = *Refusing.Pragma;
    const ir::Node *First =
        Group.Statements.empty() ? nullptr : Group.Statements.front();
    const bool OnCall = First == Refusing.Statement && !ir::is<ir::Loop>(First);
    Verdict &Given = Accepted.verdictOn(Pragma.At) = {
        .At = Pragma.At,
        .Refused = Why,
        .Subject = OnCall || isBareCall(Refusing.Statement)
                       ? Verdict::Kind::Call
                       : Verdict::Kind::Loop,
        .Matched = protocolOf(Group, Pragma.Settings) == Protocol::Matched};
    if (!Given.Matched || !First || Group.Unwaited ||
        !(Group.AsBlocking ||
          allAre(Group.calls(), {Collective, Send, Receive, Exchange})))
      return;
    if (const MarkedStatement *Own = Marked.on(First);
        Own && Own != &Refusing && !Own->Pragma->Settings.Match.empty() &&
        !Group.AsBlocking) {
      Given.Matched = false;
      return;
    }
    auto Made =
        buildSite(Unit.Language, Site::Kind::Producer, Pragma, First, Group);
    if (!Made) {
      Given.Refused = Made.refusal();
      return;
    }
    mergePragmas(Group, &Refusing, *Made);
    // A call that is only the far end of a match needs no loop.
    if (OnCall && Why.Why == Reason::NoLoop)
      Given.Refused.reset();
    Accepted.commit({*Made}, Refusing.Statement);
  }

  SiteContext &Unit;
  const std::vector<MarkedStatement> &All;
  const Marks Marked;
  SiteTable Accepted;
  /// The end of the latest consumer.
  Location LastFinish = 0;
};

} // namespace

FunctionSites formSites(SiteContext &Unit,
                        const std::vector<MarkedStatement> &Marked) {
  assert(!Marked.empty());
  FunctionSites Result = ChainBuilder(Unit, withForwardersLifted(Marked)).run();
  Result.Function = functionOf(Marked.front().Statement);
  return Result;
}

} // namespace shingle::compiler
