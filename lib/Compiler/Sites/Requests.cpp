/// \file
/// Walks the code in its order, as if every branch were taken, and keeps a list
/// of the requests that are open.
#include "Compiler/Sites/Requests.h"
#include "Compiler/Effects/Region.h"
#include "Compiler/Sites/RequestFinder.h"
#include "Support/Scoped.h"

namespace shingle::compiler {
namespace {

using ir::Node;

/// One way out of a branch. With no test, it is like no other.
struct Outcome {
  const Node *Code, *Test;
  bool Holds;

  bool hasTestOf(const Outcome &Other) const {
    return Test && Other.Test && ir::same(Test, Other.Test) &&
           (Test == Other.Test || !mayHaveSideEffects(Test));
  }
  bool operator==(const Outcome &Other) const {
    return Code == Other.Code || (Holds == Other.Holds && hasTestOf(Other));
  }
};

class RequestTracker {
public:
  explicit RequestTracker(const RequestCode &Code) : Code(Code) {}

  std::optional<Refusal> run() {
    for (const Node *Each : Code.Row) {
      IsOwn = std::ranges::count(Code.Own, Each) > 0;
      visit(Each);
    }
    if (!Open.empty())
      refuse(Open.front().Call,
             "no wait for " + firstName() + " follows at once");
    return Refused;
  }

private:
  struct Request {
    RequestPlace Place;
    const Node *Call;
    std::vector<Outcome> Ways;
    CallChain Through;
  };

  static bool isWait(const Node *N) {
    const auto *Call = ir::as<ir::MpiCall>(N);
    return Call && Call->Op && Call->Op->Kind == mpi::Family::Wait;
  }
  static const mpi::Operation &operationOf(const Node *Call) {
    return *ir::get<ir::MpiCall>(Call).Op;
  }
  static const Node *argument(const Node *Call, mpi::Role Wanted) {
    const auto Position = operationOf(Call).position(Wanted);
    return Position ? ir::get<ir::MpiCall>(Call).Arguments[*Position] : nullptr;
  }
  static std::string nameOf(const Node *Call) {
    return "'" + calleeOf(Call)->Name + "'";
  }
  std::string firstName() const { return nameOf(Open.front().Call); }

  void
  refuse(const Node *At, const std::string &Why,
         const char *Remedy = "wait with 'MPI_Wait' or 'MPI_Waitall' right "
                              "after the calls, for their requests alone") {
    if (!Refused)
      Refused = Refusal{Reason::NoCall, At->At, Why, Remedy};
  }
  void forbid(const Node *N, const std::string &What) {
    if (!Open.empty())
      refuse(N, What + " stands between " + firstName() + " and its wait",
             "move it ahead of the requests, or past their waits");
  }

  bool isExcluded(const Request &Other) const {
    return std::ranges::any_of(Ways, [&](const Outcome &Mine) {
      return std::ranges::any_of(Other.Ways, [&](const Outcome &Theirs) {
        return Mine.Holds != Theirs.Holds && Mine.hasTestOf(Theirs);
      });
    });
  }

  void visit(const Node *N) {
    if (!N || Refused || aborts(N))
      return;
    const Scoped Trusting(
        IsAnalysed, IsAnalysed || std::ranges::count(Code.Analysed, N) > 0);
    if (const auto *If = ir::as<ir::If>(N)) {
      std::ranges::for_each(If->Setup, [&](const Node *Each) { visit(Each); });
      return If->Rare ? visit(If->Test) : branch(If->Test, If->Then, If->Else);
    }
    if (const auto *Choice = ir::as<ir::Choice>(N))
      return branch(Choice->Test, Choice->Then, Choice->Else);
    if (const auto *Loop = ir::as<ir::Loop>(N);
        Loop && IsOwn && !Open.empty() && ir::contains(N, isWait))
      return unroll(N, *Loop);
    if (ir::is<ir::Loop, ir::Switch, ir::Try>(N))
      return enter({N, nullptr, true}, [&] { visitParts(N); });
    if (const auto *Mpi = ir::as<ir::MpiCall>(N); Mpi && !Mpi->Model)
      communicate(N);
    const ir::Symbol *Changed = variableOf(targetOf(N));
    const auto *Declared = ir::as<ir::Declare>(N);
    const auto Value = Changed    ? Finder.storedBy(N)
                       : Declared ? Finder.givenBy(*Declared)
                                  : std::nullopt;
    visitParts(N);
    if (Changed || Declared)
      assign(N, Changed ? Changed : Declared->Named, Value);
    else if (const auto *Modelled = ir::as<ir::LibraryCall>(N))
      forgetLengths(*Modelled);
    else if (ir::is<ir::Call>(N))
      call(N, userCallee(N));
    else if (const auto *Back = ir::as<ir::Callback>(N))
      call(N, Back->Callee);
    else if (const auto *Made = ir::as<ir::Construct>(N);
             Made && Made->Constructor && !Made->Constructor->IsLibrary)
      call(N, Made->Constructor);
    else
      checkStep(N);
  }

  void visitParts(const Node *N) {
    if (ir::is<ir::Loop>(N) &&
        std::ranges::any_of(Open, [](const Request &Each) {
          return operationOf(Each.Call).Id != mpi::Op::Irecv;
        }))
      forbid(N, "a loop");
    const Scoped Repeating(InLoop, InLoop || ir::is<ir::Loop>(N));
    const Scoped Leavable(
        MayBreak, MayBreak || ir::is<ir::Loop, ir::Breakable, ir::Switch>(N));
    for (const Node *Part : N->Parts)
      visit(Part);
  }

  /// Follows a loop that waits for one request after another.
  void unroll(const Node *N, const ir::Loop &Loop) {
    const Scoped Repeating(InWaitLoop, true), Leavable(MayBreak, false);
    std::ranges::for_each(Loop.Setup, [&](const Node *Each) { visit(Each); });
    for (int64_t Left = Started; !Refused; --Left) {
      const auto Goes = Loop.Test && !Loop.TestSetup && Loop.LaterTests.empty()
                            ? Finder.valueOf(Loop.Test)
                            : std::nullopt;
      if (Goes == 0)
        return;
      if (!Goes || Left == 0)
        return refuse(N, "it is not known which requests this loop waits for",
                      NameRequests);
      visit(Loop.Body);
      visit(Loop.Step);
    }
  }

  void forgetLengths(const ir::LibraryCall &Modelled) {
    if (ir::contains(Modelled.Model, [](const Node *N) {
          return ir::is<ir::Touch>(N) && ir::get<ir::Touch>(N).Writes;
        }))
      for (const Node *Each : Modelled.Arguments)
        if (Each->Designates)
          Finder.Known.erase(variableOf(Each));
  }

  void branch(const Node *Test, const Node *Then, const Node *Else) {
    visit(Test);
    enter({Then, Test, true}, [&] { visit(Then); });
    enter({Else, Test, false}, [&] { visit(Else); });
  }

  /// A counter stays known past a branch if it has counted just the requests
  /// that were started there. The waits then cover them either way.
  template <class Action> void enter(const Outcome &Taken, Action Act) {
    const auto Before = Finder.Known;
    const int64_t StartedBefore = Started;
    Ways.push_back(Taken);
    Act();
    Ways.pop_back();
    std::erase_if(Finder.Known, [&](const auto &Each) {
      const auto Old = Before.find(Each.first);
      return Old == Before.end() ||
             (Each.second != Old->second &&
              Each.second != Old->second + Started - StartedBefore);
    });
  }

  void assign(const Node *N, const ir::Symbol *Changed,
              std::optional<int64_t> Value) {
    Finder.Known.erase(Changed);
    if (Value && (Changed->Ty->isInteger() || ir::is<ir::Declare>(N)))
      Finder.Known[Changed] = *Value;
    const auto Tests = [&](const Outcome &Each) {
      return mentions(Each.Test, Changed);
    };
    for (const Request &Each : Open)
      if (!isExcluded(Each) &&
          (mentions(Each.Place.Array, Changed) ||
           mentions(argument(Each.Call, mpi::Role::Communicator), Changed) ||
           std::ranges::any_of(Each.Ways, Tests)))
        forbid(N, "a change of '" + Changed->Name + "'");
  }

  /// \p Callee is null if it is not known.
  void call(const Node *N, const ir::Function *Callee) {
    if (Open.empty() && !IsOwn)
      return;
    if (!Callee || !Callee->Defined || Through.size() >= MaxCallDepth ||
        ++Calls > MaxCalls) {
      if (!IsAnalysed)
        forbid(N, "a call that may communicate");
      return;
    }
    const Scoped Leavable(MayBreak, false);
    Through.push_back(N);
    visit(Callee->body());
    Through.pop_back();
  }

  void checkStep(const Node *N) {
    const auto *Jump = ir::as<ir::Jump>(N);
    const auto *Label = ir::as<ir::Label>(N);
    const auto *Effect = ir::as<ir::Effect>(N);
    if (Label)
      Finder.Known.clear();
    if (Open.empty())
      return;
    if (Jump &&
        !(Jump->Kind == ir::JumpKind::Return
              ? Through.size() > Open.front().Through.size()
              : Jump->Kind <= ir::JumpKind::Continue && MayBreak) &&
        !IsAnalysed)
      forbid(N, "a jump");
    else if (Label && !Label->Name.empty() && !IsAnalysed)
      forbid(N, "a label");
    else if (Effect && Effect->Kind == ir::EffectKind::File)
      forbid(N, "the use of a file");
    else if (ir::is<ir::Unsupported>(N) && !IsAnalysed)
      forbid(N, "code that cannot be followed");
  }

  void communicate(const Node *N) {
    const mpi::Operation *Op = IsOwn ? ir::get<ir::MpiCall>(N).Op : nullptr;
    if (!Op)
      return forbid(N, nameOf(N));
    if (InLoop ? !Op->isBlocking() || !Open.empty() : InWaitLoop && !isWait(N))
      return refuse(N, nameOf(N) + " is called in a loop of its own",
                    "make each call in a statement of its own");
    if (!Open.empty() && Through != Open.front().Through)
      return refuse(N,
                    nameOf(N) + " is in another function than " + firstName(),
                    "start the requests and wait for them in one function");
    if (Op->Kind == mpi::Family::Wait)
      return wait(N);
    if (!Open.empty() &&
        (Waiting ||
         Op->isCollective() != operationOf(Open.front().Call).isCollective()))
      return forbid(N, nameOf(N));
    if (!Open.empty() &&
        !ir::same(withoutConversions(argument(N, mpi::Role::Communicator)),
                  withoutConversions(
                      argument(Open.front().Call, mpi::Role::Communicator))))
      return forbid(N, "a call on another communicator");
    if (Op->isStart())
      start(N);
  }

  void start(const Node *N) {
    const auto Place = Finder.pointee(argument(N, mpi::Role::Request));
    if (!Place)
      return refuse(N, "it is not known which request " + nameOf(N) + " sets",
                    NameRequests);
    for (const Request &Each : Open)
      if (Each.Place == *Place && !isExcluded(Each))
        return forbid(N, "another use of its request");
    Open.push_back({*Place, N, Ways, Through});
    ++Started;
  }

  void wait(const Node *N) {
    const Node *Length = argument(N, mpi::Role::RequestCount);
    const auto Count = Length ? Finder.valueOf(Length) : 1;
    auto Place = Finder.pointee(argument(N, mpi::Role::Request));
    if (!Count || !Place)
      return refuse(N, "it is not known which requests " + nameOf(N) + " gets",
                    NameRequests);
    for (int64_t I = 0; I < *Count; ++I, ++Place->Index)
      // The wait must be made whenever the start is.
      if (!std::erase_if(Open, [&](const Request &Each) {
            return Each.Place == *Place &&
                   std::ranges::all_of(Ways, [&](const Outcome &Mine) {
                     return std::ranges::count(Each.Ways, Mine) > 0;
                   });
          }))
        return refuse(N, nameOf(N) + " may not get just the requests that were "
                                     "started here");
    Waiting = !Open.empty();
  }

  static constexpr size_t MaxCalls = 4096;
  static constexpr const char *NameRequests =
      "give each request a variable or a constant subscript, or count them "
      "from "
      "0 just ahead of the calls";

  const RequestCode &Code;
  std::optional<Refusal> Refused;
  RequestFinder Finder;
  std::vector<Request> Open;
  int64_t Started = 0;
  size_t Calls = 0;
  /// Some of the open requests' group have been waited for.
  bool Waiting = false;

  // Where the walk stands.
  std::vector<Outcome> Ways;
  CallChain Through;
  bool IsOwn = false, IsAnalysed = false, MayBreak = false;
  bool InLoop = false, InWaitLoop = false;
};

} // namespace

std::optional<Refusal> checkRequests(const RequestCode &Code) {
  return RequestTracker(Code).run();
}

} // namespace shingle::compiler
