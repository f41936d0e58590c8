/// \file
/// Goes along the block, by what each statement reaches.
#include "Delimiter.h"

#include "BackEdge.h"
#include "Compiler/Sites/Nests.h"
#include "Compiler/Sites/WorkBuilder.h"
#include "LoopNests.h"

namespace shingle::compiler {

using namespace ir;

bool anyComputes(const std::vector<Finding> &Nests) {
  return std::ranges::any_of(Nests, [](const Finding &Each) {
    return Each.Text != Kernel::OnlyCopies;
  });
}

Delimiter::Delimiter(KernelFinder &Unit, const Node *Marked,
                     const std::function<bool(const Node *)> &IsTaken)
    : Unit(Unit), Start(Marked) {
  Row = {Start};
  for (const Node *Each : followers(Start)) {
    if (IsTaken(Each) || Row.size() > 4 * MaxMoved || is<Label>(Each))
      break;
    Row.push_back(Each);
  }
  const Nodes &Beside = Start->Parent->Parts;
  Ahead = {Beside.begin(), std::ranges::find_if(Beside, [&](const Node *Each) {
             return Each == Start || IsTaken(Each) || mayContinue(Each);
           })};
}

const Reach &Delimiter::reachAt(size_t Index) {
  const auto Found = Reaches.find(Index);
  return Found != Reaches.end()
             ? Found->second
             : Reaches[Index] = Unit.Code.reachOf(Nodes{Row[Index]});
}

Nodes Delimiter::part(size_t Begin, size_t End) const {
  return {Row.begin() + static_cast<ptrdiff_t>(Begin),
          Row.begin() + static_cast<ptrdiff_t>(End)};
}

bool Delimiter::lacksCallee() {
  for (size_t I = 0; I < Row.size() && !reachAt(I).usesMpi(); ++I)
    if (reachAt(I).Missing)
      return true;
  return false;
}

/// Whether the statement holds a loop that does more than copy.
bool Delimiter::computes(size_t Index) {
  return !reachAt(Index).usesMpi() && computes(Row[Index]);
}

bool Delimiter::computes(const Node *Statement) {
  const Kernel Alone = Unit.kernelOf({Statement}, {}, {});
  if (Alone.Nests.empty())
    return contains(
        Statement, [](const Node *N) { return is<Loop>(N) && !onlyCopies(N); });
  return anyComputes(Alone.Nests);
}

/// Whether the statement is a virtual call, or one through a pointer, that
/// may lead to a kernel without MPI. Its other targets may well communicate,
/// as one potential among several does.
bool Delimiter::mayOnlyCompute(size_t Index) {
  const Kernel Alone = Unit.kernelOf({Row[Index]}, {}, {});
  const auto Own = Alone.Marked.find(Row[Index]);
  const Node *Made = Own == Alone.Marked.end() ? nullptr : Own->second.Call;
  const CallTarget Called = Made && !userCallee(Made)
                                ? Unit.Code.Language.targetOf(Made)
                                : CallTarget();
  return !Called.Signature.empty() &&
         (std::ranges::any_of(Unit.Code.findHere(Called),
                              [&](const Function *Each) {
                                return !Unit.Code.reachOf(Each).usesMpi() &&
                                       anyComputes(Unit.kernelOf(Each).Nests);
                              }) ||
          std::ranges::any_of(
              Unit.Code.findElsewhere(Called), [](const FunctionOutline *Each) {
                return !Each->Communicates && !Each->Collective &&
                       anyComputes(Each->Nests);
              }));
}

/// Where an exchange that begins at \p Begin ends. It takes in the loops that
/// pack and unpack, and any work that the user has put before its wait.
/// It ends by \p Limit, and the flag says whether its requests are complete.
std::pair<size_t, bool> Delimiter::endOfExchange(size_t Begin, size_t Limit) {
  size_t End = Begin;
  bool IsOpen = false;
  for (size_t I = Begin; I < Limit; ++I) {
    const Reach &Does = reachAt(I);
    if (Does.Communicates) {
      if (I > Begin && !IsOpen && mayOnlyCompute(I))
        break;
      IsOpen = (IsOpen || Does.Posts) && !Does.Completes;
      End = I + 1;
    } else if (!IsOpen && (Does.Collective || Does.Missing || Does.Obstacle ||
                           hasOuterJump(Row[I]) || computes(I))) {
      break;
    }
  }
  return {End, !IsOpen};
}

std::optional<Delimited> Delimiter::delimit() {
  size_t First = 0;
  bool HasWork = false;
  for (; First < Row.size() && !reachAt(First).usesMpi(); ++First)
    HasWork |= contains(Row[First], is<Loop>) ||
               Unit.kernelOf({Row[First]}, {}, {}).hasWork();
  if (First == Row.size() || !reachAt(First).Communicates)
    return std::nullopt;
  size_t End = endOfExchange(First, Row.size()).first;
  const auto ComputesAfter = [&] {
    for (size_t I = End; I < Row.size() && !reachAt(I).usesMpi(); ++I)
      if (computes(I))
        return true;
    return false;
  };
  // With no work after it, a last call that computes before it communicates
  // is the kernel.
  const bool EndsInKernel =
      !HasWork && End > First + 1 && !ComputesAfter() &&
      (End == Row.size() || !mayOnlyCompute(End)) &&
      endOfExchange(First, End - 1).second &&
      anyComputes(Unit.kernelOf({Row[End - 1]}, {}, {}).Nests);
  if (EndsInKernel)
    End = endOfExchange(First, End - 1).first;
  // A loop that only copies, with work after the exchange, is its pack.
  bool IsPack = true;
  for (size_t I = 0; I < First; ++I)
    IsPack &= !computes(I);
  const bool KernelFirst = HasWork && !(IsPack && ComputesAfter());
  Nodes Candidates;
  if (KernelFirst) {
    Candidates = part(0, First);
  } else {
    First = 0;
    while (End + Candidates.size() < Row.size() &&
           Candidates.size() < MaxMoved &&
           !reachAt(End + Candidates.size()).usesMpi())
      Candidates.push_back(Row[End + Candidates.size()]);
    // A callee may end in a collective, after its loops.
    if (const size_t Next = End + Candidates.size();
        Next < Row.size() && !ComputesAfter() &&
        (!reachAt(Next).Communicates || EndsInKernel || mayOnlyCompute(Next)))
      Candidates.push_back(Row[Next]);
  }
  const Nodes Exchange = part(First, End);
  const Reach Does = Unit.Code.reachOf(Exchange);
  const auto IsOnce = [&](const Node *Call) {
    const Node *Around = enclosing<Loop>(Call);
    return !Around || isWithin(Start, Around);
  };
  const bool IsLone = Does.Elsewhere.empty() && Does.MpiCalls.size() == 1 &&
                      IsOnce(Does.MpiCalls.front());
  if (!Does.Waits || (IsLone && KernelFirst))
    return std::nullopt;
  return Delimited{Exchange, Does, Candidates, KernelFirst};
}

Nodes Delimiter::wayOverBackEdge(size_t InExchange) {
  const Node *Around = timeLoopOf(Start);
  if (!Around || Row.back() != Start->Parent->Parts.back())
    return {};
  Nodes Way = part(InExchange, Row.size());
  // Work that only some iterations do, such as output, is not the kernel.
  const auto IsKernel = [&](const Node *Each) {
    const auto *Branch = as<If>(Each);
    return (!Branch || contains(Branch->Else, is<Loop, Call>)) &&
           computes(Each);
  };
  if (std::ranges::any_of(Way, IsKernel) ||
      std::ranges::any_of(Way, mayContinue))
    return {};
  std::ranges::copy(headerOf(Around), std::back_inserter(Way));
  bool Computes = false;
  for (const Node *Each : Ahead) {
    if (Computes && Unit.Code.reachOf(Nodes{Each}).usesMpi())
      break;
    Way.push_back(Each);
    Computes |= computes(Each);
  }
  return Computes ? Way : Nodes();
}

} // namespace shingle::compiler
