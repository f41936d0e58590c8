/// \file
/// The search for loops.
#include "Compiler/Sites/StripMining.h"
#include "Compiler/Effects/Panels.h"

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

std::vector<StripMining> search(const Node *N, CallChain &Through,
                                bool Panels = false) {
  constexpr size_t MaxDepth = 4;
  if (!N || aborts(N))
    return {};
  if (const Node *Found = loopOf(N))
    return {{.Loops = {{Found, N, Through}}}};
  if (Panels && findPanelCut(asWritten(N)))
    return {{.Loops = {{asWritten(N), N, Through}}}};
  if (isParallelRegion(N)) {
    const Node *Body = get<Directive>(N).Body;
    if (const Node *Shared = onlyLoopIn(Body))
      return {{.Loops = {{loopOf(Shared), N, Through}}}};
    return search(Body, Through, Panels);
  }
  std::vector<StripMining> Found;
  if (is<Block>(N)) {
    for (const Node *Part : N->Parts)
      if (Found.size() <= MaxStripMinings)
        std::ranges::move(search(Part, Through, Panels),
                          std::back_inserter(Found));
  } else if (const auto *Branch = as<If>(N)) {
    Found = search(Branch->Then, Through, Panels);
    const std::vector<StripMining> Else = search(Branch->Else, Through, Panels);
    if (Found.empty() || Else.empty())
      return Found.empty() ? Else : Found;
    // Loops in the two arms are alternatives.
    Found.resize(std::max(Found.size(), Else.size()),
                 StripMining(Found.back()));
    for (size_t I = 0; I < Found.size(); ++I)
      std::ranges::copy(Else[std::min(I, Else.size() - 1)].Loops,
                        std::back_inserter(Found[I].Loops));
  } else if (const Node *Call = valueOf(N);
             userCallee(Call) && Through.size() < MaxDepth) {
    Through.push_back(Call);
    Found = search(userCallee(Call)->body(), Through, Panels);
    Through.pop_back();
  }
  return Found;
}

} // namespace

std::vector<StripMining> findStripMinings(const Node *Statement) {
  CallChain Through;
  return search(Statement, Through);
}

std::vector<StripMining> findPanelProducts(const Node *Statement) {
  CallChain Through;
  std::vector<StripMining> Found = search(Statement, Through, /*Panels=*/true);
  std::erase_if(Found, [](const StripMining &Each) {
    return Each.Loops.size() != 1 || is<Loop>(Each.Loops[0].Loop);
  });
  return Found;
}

bool addLoops(const Node *Statement, CallChain Through, StripMining &Fused) {
  for (const StripMining &Each : search(Statement, Through)) {
    if (Each.Loops.size() != 1)
      return false;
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
