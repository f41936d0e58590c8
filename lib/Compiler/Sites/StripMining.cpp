/// \file
/// The search for loops.
#include "Compiler/Sites/StripMining.h"
#include "Compiler/Effects/Panels.h"
#include "Compiler/IR/Callees.h"

#include <utility>

namespace shingle::compiler {
namespace {

using namespace ir;

/// The loop that \p N is, under its directive.
const Node *loopOf(const Node *N) {
  if (const auto *Above = as<Directive>(N); Above && Above->OnLoop)
    return loopOf(Above->Body);
  return is<Loop>(N) ? N : nullptr;
}

/// The one loop among \p Body's statements.
const Node *onlyLoopIn(const Node *Body) {
  if (!is<Block>(Body))
    return loopOf(Body) ? Body : nullptr;
  return std::ranges::count_if(Body->Parts, loopOf) == 1
             ? *std::ranges::find_if(Body->Parts, loopOf)
             : nullptr;
}

/// The expression that a statement evaluates, perhaps keeping its result.
const Node *valueOf(const Node *N) {
  if (is<Declarations>(N) && N->Parts.size() == 1 && is<Declare>(N->Parts[0]))
    N = get<Declare>(N->Parts[0]).Value;
  else if (isJump(N, JumpKind::Return))
    N = get<Jump>(N).Value;
  N = withoutConversions(N);
  return targetOf(N) && N->Parts.size() == 2 ? valueOf(N->Parts[1]) : N;
}

/// Adds the loops of \p Others to \p Found, as alternatives: no execution runs
/// both.
void addAlternatives(std::vector<StripMining> &Found,
                     const std::vector<StripMining> &Others) {
  if (Found.empty() || Others.empty()) {
    Found = Found.empty() ? Others : Found;
    return;
  }
  Found.resize(std::max(Found.size(), Others.size()),
               StripMining(Found.back()));
  for (size_t I = 0; I < Found.size(); ++I)
    std::ranges::copy(Others[std::min(I, Others.size() - 1)].Loops,
                      std::back_inserter(Found[I].Loops));
}

/// Whether control never goes on from \p N to the next statement.
bool endsArm(const Node *N) {
  if (is<Label, Block>(N) && !N->Parts.empty() && !aborts(N))
    return endsArm(N->Parts.back());
  return is<Jump>(N) || aborts(N);
}

/// The loop of the standard algorithm that \p Call calls, or null.
const Node *loopOfAlgorithm(const Node *Call) {
  const Function *Callee = calleeOf(Call);
  return Callee && Callee->IsAlgorithm && Callee->Defined
             ? onlyLoopIn(Callee->body())
             : nullptr;
}

std::vector<StripMining> search(const Node *N, CallChain &Through,
                                Loops Wanted) {
  constexpr size_t MaxDepth = 4;
  if (!N || aborts(N))
    return {};
  if (const Node *Found = loopOf(N))
    return {{.Loops = {{Found, N, Through}}}};
  if (Wanted == Loops::AndPanels && findPanelCut(asWritten(N)))
    return {{.Loops = {{asWritten(N), N, Through}}}};
  const auto Within = [&](const Node *Part) {
    return search(Part, Through, Wanted);
  };
  if (isParallelRegion(N)) {
    const Node *Body = get<Directive>(N).Body;
    if (const Node *Shared = onlyLoopIn(Body))
      return {{.Loops = {{loopOf(Shared), N, Through}}}};
    return Within(Body);
  }
  const bool Digs = Wanted == Loops::EvenHidden;
  std::vector<StripMining> Found;
  if (is<Block>(N)) {
    for (const Node *Part : N->Parts)
      if (Found.size() <= MaxStripMinings)
        std::ranges::move(Within(Part), std::back_inserter(Found));
  } else if (const auto *Branch = as<If>(N)) {
    Found = Within(Branch->Then);
    addAlternatives(Found, Within(Branch->Else));
  } else if (const auto *Cases = as<Switch>(N);
             Cases && Digs && is<Block>(Cases->Body)) {
    // Cases that fall through into each other are one arm.
    std::vector<StripMining> Arm;
    for (const Node *Part : Cases->Body->Parts) {
      const Node *Bare = Part;
      while (is<Label>(Bare))
        Bare = get<Label>(Bare).Statement;
      std::ranges::move(Within(Bare), std::back_inserter(Arm));
      if (endsArm(Part) || Part == Cases->Body->Parts.back())
        addAlternatives(Found, std::exchange(Arm, {}));
    }
  } else if (const Node *Call = valueOf(N);
             userCallee(Call) && Through.size() < MaxDepth) {
    Through.push_back(Call);
    Found = Within(userCallee(Call)->body());
    Through.pop_back();
  } else if (const Node *Inner = Digs ? loopOfAlgorithm(Call) : nullptr) {
    Found = {{.Loops = {{loopOf(Inner), Inner, Through}}}};
    Found[0].Loops[0].Through.push_back(Call);
  }
  return Found;
}

/// Whether \p Found is in a function that only works out a number from others,
/// such as the logarithm of a length.
bool onlyComputesNumber(const StripLoop &Found) {
  const Function *Home = functionOf(Found.Loop);
  return !Found.Through.empty() && Home->Result->isInteger() &&
         !reaches(Home->body(), [](const Node *N) {
           return is<Element, Deref, LibraryCall, MpiCall>(N) ||
                  (is<Call>(N) && !userCallee(N));
         });
}

} // namespace

std::vector<StripMining> findStripMinings(const Node *Statement, Loops Wanted) {
  CallChain Through;
  return search(Statement, Through, Wanted);
}

std::vector<StripMining> findPanelProducts(const Node *Statement) {
  std::vector<StripMining> Found =
      findStripMinings(Statement, Loops::AndPanels);
  std::erase_if(Found, [](const StripMining &Each) {
    return Each.Loops.size() != 1 || is<Loop>(Each.Loops[0].Loop);
  });
  return Found;
}

bool addLoops(const Node *Statement, CallChain Through, StripMining &Fused) {
  for (const StripMining &Each : search(Statement, Through, Loops::InSight)) {
    if (Each.Loops.size() != 1)
      return false;
    if (!onlyComputesNumber(Each.Loops[0]))
      Fused.Loops.push_back(Each.Loops[0]);
  }
  return true;
}

std::optional<StripLoop> innerLoop(const StripLoop &Outer) {
  const Node *Inner = onlyLoopIn(get<Loop>(Outer.Loop).Body);
  if (!Inner)
    return std::nullopt;
  return StripLoop{loopOf(Inner), Inner, Outer.Through, Outer.outermost()};
}

std::optional<StripMining> fuseLoops(const Node *Statement) {
  if (!is<Block>(Statement))
    return std::nullopt;
  StripMining Fused{.Fused = {Statement}};
  return addLoops(Statement, {}, Fused) && Fused.Loops.size() > 1
             ? std::optional(Fused)
             : std::nullopt;
}

bool alignNests(StripMining &Fused, const std::map<const Node *, Term> &Trips) {
  const auto TripsOf = [&](const Node *Counted) {
    return Trips.contains(Counted) ? std::optional(Trips.at(Counted))
                                   : std::nullopt;
  };
  const auto Find = [&](const StripLoop &Each,
                        const std::optional<Term> &Wanted) {
    const Node *Inner = Each.Loop;
    while (Inner && (!Wanted || TripsOf(loopOf(Inner)) != Wanted))
      Inner = onlyLoopIn(get<Loop>(loopOf(Inner)).Body);
    return Inner;
  };
  // A producer's first loop sets the pace, and a consumer's last.
  for (const StripLoop &Leader : {Fused.Loops.front(), Fused.Loops.back()}) {
    const auto Wanted = TripsOf(Leader.Loop);
    if (!std::ranges::all_of(Fused.Loops, [&](const StripLoop &Each) {
          return Find(Each, Wanted);
        }))
      continue;
    bool Moved = false;
    for (StripLoop &Each : Fused.Loops)
      if (const Node *Inner = Find(Each, Wanted); Inner != Each.Loop) {
        Each = {loopOf(Inner), Inner, Each.Through, Each.Whole};
        Moved = true;
      }
    return Moved;
  }
  return false;
}

} // namespace shingle::compiler
