/// \file
/// Walks the code in its order, as if every branch were taken, and keeps a list
/// of the requests that are open.
#include "Compiler/Sites/Requests.h"
#include "Compiler/Effects/Region.h"
#include "Support/Scoped.h"

#include <map>

namespace shingle::compiler {
namespace {

using ir::Node;

/// Looks through conversions, and through the names that a model gives values.
const Node *plain(const Node *N) {
  for (;;) {
    N = withoutConversions(N);
    if (const auto *Name = ir::as<ir::Bound>(N))
      N = Name->Value.Target;
    else if (const auto *Naming = ir::as<ir::Let>(N))
      N = Naming->Body;
    else if (const auto *Modelled = ir::as<ir::LibraryCall>(N);
             Modelled && Modelled->Model)
      N = Modelled->Model;
    else
      return N;
  }
}

/// Where a request is kept. A lone variable is an array of one.
struct RequestPlace {
  const Node *Array;
  int64_t Index = 0;

  bool operator==(const RequestPlace &Other) const {
    return Index == Other.Index && ir::same(Array, Other.Array);
  }
};

/// Finds requests by constant propagation.
class RequestFinder {
public:
  std::optional<int64_t> valueOf(const Node *N) const {
    N = plain(N);
    if (const auto *Literal = ir::as<ir::Integer>(N))
      return Literal->Value;
    if (const auto Found = Known.find(variableOf(N)); Found != Known.end())
      return Found->second;
    if (const auto *Both = ir::as<ir::Binary>(N))
      return apply(Both->Op, valueOf(Both->Left), valueOf(Both->Right));
    const auto *Change = ir::as<ir::Update>(N);
    return !Change                 ? std::nullopt
           : Change->GivesOldValue ? valueOf(Change->Target)
                                   : storedBy(N);
  }

  /// What an Assign or an Update would leave in its target.
  std::optional<int64_t> storedBy(const Node *N) const {
    const auto *Change = ir::as<ir::Update>(N);
    return Change ? apply(Change->Op, valueOf(Change->Target),
                          Change->Value ? valueOf(Change->Value) : 1)
                  : valueOf(ir::get<ir::Assign>(N).Value);
  }

  std::optional<RequestPlace> pointee(const Node *Pointer) const {
    Pointer = plain(Pointer);
    if (ir::is<ir::AddressOf>(Pointer))
      return object(Pointer->Parts[0]);
    if (const auto *Sum = ir::as<ir::Binary>(Pointer))
      return Sum->Op == ir::BinaryOp::Add ? moved(Sum->Left, Sum->Right)
                                          : std::nullopt;
    // The model of `data()` designates the first element.
    if (ir::is<ir::ElementsOf, ir::Deref>(Pointer))
      return pointee(Pointer->Parts[0]);
    return whole(Pointer);
  }

  std::map<const ir::Symbol *, int64_t> Known;

private:
  static std::optional<int64_t> apply(ir::BinaryOp Op,
                                      std::optional<int64_t> Left,
                                      std::optional<int64_t> Right) {
    constexpr int64_t Largest = 1 << 20;
    if (!Left || !Right || std::max(*Left, *Right) > Largest ||
        std::min(*Left, *Right) < -Largest)
      return std::nullopt;
    return Op == ir::BinaryOp::Add        ? std::optional(*Left + *Right)
           : Op == ir::BinaryOp::Subtract ? std::optional(*Left - *Right)
           : Op == ir::BinaryOp::Multiply ? std::optional(*Left * *Right)
                                          : std::nullopt;
  }

  static std::optional<RequestPlace> whole(const Node *Array) {
    return mayHaveSideEffects(Array) ? std::nullopt
                                     : std::optional(RequestPlace{Array});
  }

  std::optional<RequestPlace> moved(const Node *First, const Node *By) const {
    const auto From = pointee(First);
    const auto Distance = valueOf(By);
    if (!From || !Distance)
      return std::nullopt;
    return RequestPlace{From->Array, From->Index + *Distance};
  }

  std::optional<RequestPlace> object(const Node *N) const {
    N = plain(N);
    if (const auto *Subscripted = ir::as<ir::Element>(N))
      return moved(Subscripted->First, Subscripted->Index);
    return ir::is<ir::Deref>(N) ? pointee(N->Parts[0]) : whole(N);
  }
};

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
    if (ir::is<ir::Loop, ir::Switch, ir::Try>(N))
      return enter({N, nullptr, true}, [&] { visitParts(N); });
    if (const auto *Mpi = ir::as<ir::MpiCall>(N); Mpi && !Mpi->Model)
      communicate(N);
    const ir::Symbol *Changed = variableOf(targetOf(N));
    const auto *Declared = ir::as<ir::Declare>(N);
    const auto Value = Changed ? Finder.storedBy(N)
                       : Declared && Declared->Value
                           ? Finder.valueOf(Declared->Value)
                           : std::nullopt;
    visitParts(N);
    if (Changed || Declared)
      assign(N, Changed ? Changed : Declared->Named, Value);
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
    if (Value && Changed->Ty->isInteger())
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
    if (InLoop && (!Op->isBlocking() || !Open.empty()))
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
        !ir::same(plain(argument(N, mpi::Role::Communicator)),
                  plain(argument(Open.front().Call, mpi::Role::Communicator))))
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
  bool IsOwn = false, IsAnalysed = false, InLoop = false, MayBreak = false;
};

} // namespace

std::optional<Refusal> checkRequests(const RequestCode &Code) {
  return RequestTracker(Code).run();
}

} // namespace shingle::compiler
