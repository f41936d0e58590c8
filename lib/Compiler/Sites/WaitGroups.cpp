/// \file
/// Chooses the statements by their calls. Requests.h checks the choice.
#include "Compiler/Sites/WaitGroups.h"
#include "Compiler/Sites/CallSearch.h"
#include "Compiler/Sites/Requests.h"
#include "Compiler/Sites/StripMining.h"
#include "Compiler/Sites/WorkBuilder.h"

namespace shingle::compiler {
namespace {

using mpi::Family;

bool anyIs(const std::vector<SiteCall> &Calls, Family Kind) {
  return std::ranges::any_of(
      Calls, [&](const SiteCall &Call) { return Call.Op->Kind == Kind; });
}

bool onlyPostsReceives(const ir::Node *Statement) {
  const std::vector<SiteCall> Calls = findSiteCalls(Statement);
  return !Calls.empty() && std::ranges::all_of(Calls, [](const SiteCall &Call) {
    return Call.Op->Id == mpi::Op::Irecv && !Call.InLoop;
  });
}

/// Whether it holds a loop other than one of waits.
bool computesInLoop(const ir::Node *Statement) {
  const std::vector<SiteCall> Calls = findSiteCalls(Statement);
  return holdsLoop(Statement) &&
         (Calls.empty() || !allAre(Calls, {Family::Wait}));
}

/// The statements ahead of one in its block, the nearest first.
ir::Nodes leaders(const ir::Node *Statement) {
  if (!ir::is<ir::Block>(Statement->Parent))
    return {};
  const ir::Nodes &Beside = Statement->Parent->Parts;
  const auto End = std::ranges::find(Beside, Statement);
  const auto Count = std::min<ptrdiff_t>(End - Beside.begin(), MaxMoved);
  return {std::reverse_iterator(End), std::reverse_iterator(End - Count)};
}

class WaitSearch {
public:
  WaitSearch(const Marks &Marked, const Clauses &Settings, const WayToCall *Way)
      : Marked(Marked), Settings(Settings), Way(Way) {}

  /// A producer, and an end of a match, stop at the first waits. Any other
  /// consumer goes on as far as it can.
  CallGroup collectives(const CallGroup &Plain) const {
    const ir::Node *First = Plain.Statements.front();
    const bool Stops = Way || !Settings.Match.empty();
    const bool Starts = anyIs(findSiteCalls(First), Family::CollectiveStart);
    if (Stops && !Starts)
      return Plain;
    CallGroup Tried{Starts ? ir::Nodes{First} : Plain.Statements};
    CallGroup Best = checked(Tried);
    for (const ir::Node *Next : followers(Tried.Statements.back())) {
      const std::vector<SiteCall> Calls = findSiteCalls(Next);
      if ((Stops && Best.AsBlocking) || !mayJoin(Next) ||
          computesInLoop(Next) ||
          !allAre(Calls,
                  {Family::Collective, Family::CollectiveStart, Family::Wait}))
        break;
      Tried.Statements.push_back(Next);
      if (Calls.empty())
        continue;
      if (CallGroup Longer = checked(Tried);
          Longer.AsBlocking || !Best.AsBlocking)
        Best = std::move(Longer);
    }
    return Best;
  }

  CallGroup messages(const CallGroup &Plain) const {
    const ir::Node *First = Plain.Statements.front();
    CallGroup Group{throughWaits(First)};
    Group.Posted = postedReceives(First);
    // Beside a blocking call, only a pragma says that a receive goes with it.
    if (!anyIs(findSiteCalls(First), Family::Start) &&
        std::ranges::none_of(Group.Posted, [&](const ir::Node *Each) {
          return Marked.on(Each);
        }))
      return Plain;
    CallGroup Found = checked(Group);
    // A lone send must not be cut because its receive was overlooked.
    if (!Found.AsBlocking && !Group.Posted.empty() &&
        std::ranges::any_of(Group.Statements, onlyPostsReceives)) {
      Group.Posted.clear();
      if (CallGroup Alone = checked(Group); Alone.AsBlocking)
        return Alone;
    }
    if (Found.AsBlocking)
      return Found;
    CallGroup Refused = Plain;
    Refused.Unwaited = Found.Unwaited;
    return Refused;
  }

private:
  /// It has no pragma, or is a call with one for the same match.
  bool mayJoin(const ir::Node *Statement) const {
    const MarkedStatement *Own = Marked.on(Statement);
    return Own ? callsMpi(Statement) &&
                     Own->Pragma->Settings.Match == Settings.Match
               : !Marked.anyIn(Statement);
  }

  /// To the last of the first run of waits.
  ir::Nodes throughWaits(const ir::Node *First) const {
    ir::Nodes Row = {First};
    size_t Kept = 1;
    bool Waits = anyIs(findSiteCalls(First), Family::Wait);
    for (const ir::Node *Next : followers(First)) {
      const std::vector<SiteCall> Calls = findSiteCalls(Next);
      if (!mayJoin(Next) || Row.size() > Kept + MaxMoved ||
          (Waits && (computesInLoop(Next) || !allAre(Calls, {Family::Wait}))))
        break;
      Row.push_back(Next);
      Waits |= anyIs(Calls, Family::Wait);
      Kept = Calls.empty() ? Kept : Row.size();
    }
    Row.resize(Kept);
    return Row;
  }

  /// The receives that are the last calls ahead of the loop.
  ir::Nodes postedReceives(const ir::Node *First) const {
    ir::Nodes Found;
    if (!Way || Way->Start->Parent != First->Parent)
      return Found;
    for (const ir::Node *Earlier : leaders(Way->Start)) {
      if (!mayJoin(Earlier) ||
          (callsMpi(Earlier) && !onlyPostsReceives(Earlier)))
        break;
      if (callsMpi(Earlier))
        Found.insert(Found.begin(), Earlier);
    }
    return Found;
  }

  CallGroup checked(CallGroup Group) const {
    RequestCode Code{.Row = {}, .Own = Group.Posted};
    std::ranges::copy(Group.Statements, std::back_inserter(Code.Own));
    const ir::Nodes Before = leaders(Code.Own.front());
    Code.Row.assign(Before.rbegin(), Before.rend());
    Code.Row.push_back(Code.Own.front());
    for (const ir::Node *Next : followers(Code.Own.front()))
      if (Code.Row.back() != Code.Own.back())
        Code.Row.push_back(Next);
    if (Way && !Way->Statements.empty())
      Code.Analysed.assign(Way->Statements.begin(), Way->Statements.end() - 1);
    Group.Unwaited = checkRequests(Code);
    Group.AsBlocking = !Group.Unwaited;
    return Group;
  }

  const Marks &Marked;
  const Clauses &Settings;
  const WayToCall *Way;
};

/// The call of MPI_Barrier that \p Statement is sure to make, or null.
const ir::Node *barrierIn(const ir::Node *Statement) {
  const ir::Node *Found = nullptr;
  ir::walk(Statement, [&](const ir::Node *N) {
    const auto *If = ir::as<ir::If>(N->Parent);
    if (N != Statement && If && N != If->Test)
      return false;
    if (const auto *Call = ir::as<ir::MpiCall>(N);
        Call && Call->Callee->Name == mpi::Barrier.Name &&
        Call->Arguments.size() == 1 && !Found)
      Found = N;
    return !ir::is<ir::Choice, ir::Loop, ir::Switch, ir::Directive>(N);
  });
  return Found;
}

/// The `if` with no `else` whose arm is just \p Statement, or else that itself.
const ir::Node *withItsTest(const ir::Node *Statement) {
  const ir::Node *Arm = Statement;
  if (ir::is<ir::Block>(Arm->Parent) && Arm->Parent->Parts.size() == 1)
    Arm = Arm->Parent;
  const auto *If = ir::as<ir::If>(Arm->Parent);
  return If && If->Then == Arm && !If->Else && !callsMpi(If->Test) &&
                 If->Setup.empty()
             ? Arm->Parent
             : Statement;
}

const ir::Node *argumentOf(const SiteCall &Call, std::optional<int> Position) {
  return Position ? withoutConversions(Call.argument(*Position)) : nullptr;
}

} // namespace

CallGroup withWaits(const Marks &Marked, const CallGroup &Plain,
                    const Clauses &Settings, const WayToCall *Way) {
  const WaitSearch Search(Marked, Settings, Way);
  const std::vector<SiteCall> Leading = findSiteCalls(Plain.Statements.front());
  if (anyIs(Leading, Family::CollectiveStart) ||
      allAre(Leading, {Family::Collective}))
    return Search.collectives(Plain);
  // A consumer whose requests go both ways keeps them ordinary.
  if (Settings.Match.empty() ||
      (!Way && protocolOf(Plain, Settings) != Protocol::Matched))
    return Plain;
  return Search.messages(Plain);
}

const MarkedStatement *loopThatAwaits(const std::vector<MarkedStatement> &All,
                                      const MarkedStatement &Posting) {
  if (!onlyPostsReceives(Posting.Statement))
    return nullptr;
  const auto Loop = std::find_if(
      std::ranges::find(All, Posting.Statement, &MarkedStatement::Statement),
      All.end(),
      [](const MarkedStatement &Each) { return !callsMpi(Each.Statement); });
  if (Loop == All.end())
    return nullptr;
  const auto Way = findWayToCall(Loop->Statement);
  if (!Way)
    return nullptr;
  const CallGroup Group =
      Marks(All).groupFrom(Way->Statements.back(), Loop->Pragma->Settings,
                           Site::Kind::Producer, &*Way);
  return std::ranges::count(Group.Posted, Posting.Statement) > 0 ? &*Loop
                                                                 : nullptr;
}

CallGroup withBarriers(SiteContext &Unit, const Marks &Marked, CallGroup Group,
                       const Clauses &Settings) {
  // After a barrier, a peer may use a buffer that lies in a window.
  ir::Nodes Row = Group.Statements;
  if (protocolOf(Group, Settings) != Protocol::Collective ||
      Unit.Language.module().Facts.SharedMemory || !Marked.extendToLoop(Row))
    return Group;
  Row.pop_back();
  const std::vector<SiteCall> Calls = Group.calls();
  for (auto Each = Row.begin(); Each != Row.end(); ++Each) {
    const SiteCall Barrier{barrierIn(*Each), &mpi::Barrier};
    if (!Barrier.Call || std::ranges::none_of(Calls, [&](const SiteCall &Call) {
          const ir::Node *Comm =
              argumentOf(Call, Call.Op->position(mpi::Role::Communicator));
          return Comm && Call.Through.empty() &&
                 ir::same(Comm, argumentOf(Barrier, 0));
        }))
      continue;
    Group.Barriers.push_back(Barrier);
    if (Each - Row.begin() >= std::ssize(Group.Statements))
      Group.Statements.assign(Row.begin(), Each + 1);
  }
  return Group;
}

bool forwards(const CallGroup &Group) {
  std::vector<const ir::Symbol *> Received;
  for (const SiteCall &Call : Group.calls()) {
    if (Call.Op->Kind == Family::Receive)
      ir::walk(Call.argument(*Call.Op->receiveBuffer()),
               [&](const ir::Node *N) {
                 if (ir::is<ir::Variable>(N) && !N->Ty->isInteger())
                   Received.push_back(variableOf(N));
                 return true;
               });
    if (Call.Op->Kind == Family::Send &&
        std::ranges::any_of(Received, [&](const ir::Symbol *Each) {
          return mentions(Call.argument(*Call.Op->sendBuffer()), Each);
        }))
      return true;
  }
  return false;
}

std::vector<MarkedStatement>
withForwardersLifted(std::vector<MarkedStatement> All) {
  const auto IsOneCall = [](const MarkedStatement &Each) {
    const std::vector<SiteCall> Calls = findSiteCalls(Each.Statement);
    return Calls.size() == 1 && !Calls[0].InLoop && Calls[0].Through.empty();
  };
  for (size_t I = 1; I < All.size(); ++I) {
    MarkedStatement &Receive = All[I - 1], &Send = All[I];
    const std::string &Match = Receive.Pragma->Settings.Match;
    if (Match.empty() || Match != Send.Pragma->Settings.Match ||
        !IsOneCall(Receive) || !IsOneCall(Send))
      continue;
    const ir::Node *First = withItsTest(Receive.Statement),
                   *Second = withItsTest(Send.Statement);
    const ir::Nodes Rest = followers(First);
    if (!Rest.empty() && Rest.front() == Second &&
        forwards({{First, Second}})) {
      Receive.Statement = First;
      Send.Statement = Second;
    }
  }
  return All;
}

} // namespace shingle::compiler
