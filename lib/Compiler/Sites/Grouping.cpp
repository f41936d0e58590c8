/// \file
/// The rules for which calls go together, and how far a site extends.
#include "Compiler/Sites/Grouping.h"
#include "Compiler/Sites/CallSearch.h"
#include "Compiler/Sites/Missing.h"
#include "Compiler/Sites/StripMining.h"
#include "Compiler/Sites/Threads.h"
#include "Compiler/Sites/WaitGroups.h"

namespace shingle::compiler {
namespace {

using enum mpi::Family;
using ir::Node;

/// A guard object that is declared ahead of \p Statement, in the same scope.
const ir::Symbol *guardBefore(const Node *Statement) {
  for (const Node *Earlier : Statement->Parent->Parts) {
    if (Earlier == Statement)
      break;
    if (!ir::is<ir::Declarations>(Earlier))
      continue;
    for (const Node *Step : Earlier->Parts)
      if (const auto *Declared = ir::as<ir::Declare>(Step);
          Declared && Declared->IsGuard)
        return Declared->Named;
  }
  return nullptr;
}

} // namespace

std::vector<SiteCall> CallGroup::calls() const {
  std::vector<SiteCall> All;
  for (const Node *Each : Statements)
    std::ranges::move(findSiteCalls(Each), std::back_inserter(All));
  assert(Leading.value_or(0) <= All.size());
  All.resize(Leading.value_or(All.size()));
  All.insert(All.end(), Barriers.begin(), Barriers.end());
  return All;
}

Protocol protocolOf(const CallGroup &Group, const Clauses &Settings) {
  const std::vector<SiteCall> Calls = Group.calls();
  bool Starts = false, Sends = false, Receives = false;
  for (const SiteCall &Call : Calls) {
    Starts |= !Call.Op->isBlocking() && !Group.AsBlocking;
    Sends |= Call.Op->sendBuffer().has_value();
    Receives |= Call.Op->receiveBuffer().has_value();
  }
  const bool Collectives =
      allAre(Calls, {Collective, CollectiveStart, Barrier, Wait}) &&
      (Calls.empty() || Sends);
  // Other requests are ordinary messages. If they go both ways, the far end of
  // each is this same site on another rank, and a match has nothing to add.
  if (!Settings.Match.empty() &&
      (Collectives || !(Starts && Sends && Receives)))
    return Protocol::Matched;
  return Collectives ? Protocol::Collective : Protocol::Ordinary;
}

ir::Nodes followers(const Node *Statement) {
  while (ir::is<ir::Label>(Statement->Parent))
    Statement = Statement->Parent;
  if (!ir::is<ir::Block>(Statement->Parent))
    return {};
  const ir::Nodes &Beside = Statement->Parent->Parts;
  return {std::ranges::find(Beside, Statement) + 1, Beside.end()};
}

bool isFollowedBySend(const Node *Statement) {
  const ir::Nodes Rest = followers(Statement);
  return !Rest.empty() && callsMpi(Rest[0]) &&
         allAre(findSiteCalls(Rest[0]), {Send});
}

OrRefusal<WayToCall> findWayToCall(const Node *Loop,
                                   const StatementTest &MayPass) {
  ir::Nodes Statements = {Loop};
  const ir::Symbol *Dying = nullptr;
  // A `break` has been met, and the way goes on after its switch.
  bool Breaking = false;
  for (const Node *Where = Loop; Where->Parent; Where = Where->Parent) {
    if (ir::is<ir::Directive>(Where->Parent))
      return insideDirective("site", Where->Parent);
    if (!ir::is<ir::Block, ir::If, ir::Label, ir::Switch>(Where->Parent))
      break;
    Breaking &= !ir::is<ir::Switch>(Where);
    for (const Node *Next : ir::is<ir::Block>(Where->Parent) && !Breaking
                                ? followers(Where)
                                : ir::Nodes()) {
      if ((Breaking = isJump(Next, ir::JumpKind::Break)))
        break;
      Statements.push_back(Next);
      if (!callsMpi(Next) || (MayPass && MayPass(Next)))
        continue;
      if (Dying)
        return Refusal{
            Reason::Unsupported, Dying->At,
            "the destructor of '" + Dying->Name +
                "' would run between the loop and the call",
            "move the call into this block, or the variable out of it"};
      const bool UnderLabel =
          ir::is<ir::Label>(Where) && ir::is<ir::Label>(Loop->Parent);
      return WayToCall{Statements, UnderLabel ? Loop : Where};
    }
    Dying = Dying ? Dying : guardBefore(Where);
  }
  return noCallAfter(Statements);
}

std::optional<Refusal> checkCalls(SiteContext &Unit, const CallGroup &Group,
                                  const Clauses &Settings, Site::Kind Role) {
  const std::vector<SiteCall> Calls = Group.calls();
  const auto Has = [&](mpi::Family Kind) {
    return std::ranges::any_of(
        Calls, [&](const SiteCall &Call) { return Call.Op->Kind == Kind; });
  };
  const bool Produces = Role == Site::Kind::Producer;
  const Protocol Speaks = protocolOf(Group, Settings);
  const Location At = Calls.front().Call->At;
  const std::string Name(Calls.front().Op->Name);
  if (Group.Unwaited && (Has(Start) || Has(CollectiveStart) ||
                         Calls.front().Op->Kind != Collective))
    return Group.Unwaited;
  if (Has(CollectiveStart) && !Group.AsBlocking)
    return Refusal{Reason::OtherMpiCall, At,
                   "a non-blocking collective is started among the messages",
                   "start it ahead of the pragma, or past the loop"};
  const bool Blocks =
      Group.AsBlocking && (Speaks == Protocol::Matched || !Has(Start));
  if (Produces && !Blocks && Has(Start))
    return Refusal{Reason::NeedsMatch, At,
                   "the far end of '" + Name + "' expects one whole message",
                   "give both ends a pragma with the same 'match(id)'"};
  if (Produces && !Blocks && Has(Wait))
    return Refusal{Reason::OtherMpiCall, At,
                   "the next MPI call is '" + Name +
                       "', which a loop cannot feed",
                   "put the pragma on the call that starts the request"};
  if (Produces && Calls.front().InLoop)
    return Refusal{Reason::NoCall, At,
                   "'" + Name + "' is called in a loop of its own",
                   "send the loop's results in one call"};
  if (Produces && Speaks == Protocol::Ordinary && !Settings.Whole)
    return Refusal{Reason::NeedsMatch, At,
                   "the far end of '" + Name + "' expects one whole message",
                   "give both ends a pragma with the same 'match(id)', or add "
                   "'tile(whole)'"};
  if (!Blocks && Has(Start) && Calls.back().Op->Kind != Wait)
    return Refusal{
        Reason::NoCall, At, "no 'MPI_Wait' or 'MPI_Waitall' follows at once",
        "wait right after starting the requests, and let Shingle put the "
        "wait off"};
  if (!Blocks && Has(Wait) && !Has(Start))
    return Refusal{Reason::NoCall, At,
                   "the requests were started before the pragma",
                   "put the pragma on the first 'MPI_Irecv' or 'MPI_Isend'"};
  return Speaks == Protocol::Matched
             ? std::nullopt
             : Unit.Ranks.check(Group.Statements.front(), Calls);
}

const MarkedStatement *Marks::on(const Node *Statement) const {
  const auto Found =
      std::ranges::find(All, Statement, &MarkedStatement::Statement);
  return Found == All.end() ? nullptr : &*Found;
}

bool Marks::anyIn(const Node *Statement) const {
  return std::ranges::any_of(All, [&](const MarkedStatement &Each) {
    return isWithin(Each.Statement, Statement);
  });
}

CallGroup Marks::groupFrom(const Node *First, const Clauses &Settings,
                           Site::Kind Role, const WayToCall *Way) const {
  const bool Adjacent = Role == Site::Kind::Producer;
  const std::vector<SiteCall> Leading = findSiteCalls(First);
  const bool Collectives = allAre(Leading, {Collective});
  CallGroup Group{{First}};
  size_t Kept = 1;
  for (const Node *Next : followers(First)) {
    const std::vector<SiteCall> Calls = findSiteCalls(Next);
    const MarkedStatement *Own = on(Next);
    if (Calls.empty()
            ? Adjacent || anyIn(Next) || holdsLoop(Next)
            : anyIn(Next) && (Adjacent || !Own ||
                              Own->Pragma->Settings.Match != Settings.Match))
      break;
    // The two ends of a match must agree on the calls without seeing each
    // other.
    const bool Symmetric = Own || (allAre(Leading, {Exchange, Start}) &&
                                   allAre(Calls, {Exchange, Start, Wait}));
    // A helper with loops of its own is a step of the program, and no mere
    // call.
    const bool Alike =
        Collectives ? allAre(Calls, {Collective}) && !holdsLoop(Next)
                    : allAre(Calls, {Send, Receive, Exchange, Start, Wait});
    if (!Calls.empty() &&
        (!Alike || (!Settings.Match.empty() && !Symmetric) ||
         (ir::is<ir::Loop>(Next) && !allAre(Calls, {Exchange, Start, Wait}))))
      break;
    Group.Statements.push_back(Next);
    Kept = Calls.empty() ? Kept : Group.Statements.size();
  }
  Group.Statements.resize(Kept);
  return withWaits(*this, Group, Settings, Way);
}

const Node *Marks::extendToLoop(ir::Nodes &Statements) const {
  for (const Node *Next : followers(Statements.back())) {
    if (callsMpi(Next) || (anyIn(Next) && !on(Next)))
      break;
    Statements.push_back(Next);
    if (holdsLoop(Next))
      return Next;
  }
  return nullptr;
}

} // namespace shingle::compiler
