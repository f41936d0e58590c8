/// \file
/// The test gives the guard of the body its trip count.
#include "Compiler/Effects/Iteration.h"
#include "Compiler/Effects/ControlFlow.h"
#include "Compiler/Effects/Directives.h"
#include "Compiler/Effects/Expressions.h"
#include "Compiler/Effects/Lifetimes.h"
#include "Compiler/Terms/TripCount.h"

namespace shingle::compiler {
namespace {

void runTest(Context &C, const ActiveLoop &Loop, Iteration &Pass) {
  const ScalarTracker::Watch Changes(C.Scalars);
  const Scoped Testing(C.Where.InTestOf,
                       C.Where.InTestOf ? C.Where.InTestOf : Loop.Self);
  const EffectSummary Before = C.Run.Tally;
  execute(C, Loop.Parts.TestSetup);
  const auto Holds = Loop.Parts.Test ? test(C, Loop.Parts.Test) : std::nullopt;
  const EffectSummary Done = C.Run.since(Before);
  Pass.TestHasEffects =
      Done.hasEffect() ||
      !std::ranges::includes(Changes.Created, Changes.Written);
  // The last test fails, and belongs to no iteration. So what it touches is in
  // no footprint, which matters if it is of use.
  if (Holds && !Done.Stores &&
      !((Pass.TestHasEffects || Done.Checks) && Done.VaryingInTest))
    Pass.Comparison = Holds->atom();
}

/// The product of those conditions among \p Guards that can be evaluated
/// wherever \p Test can. It is 1 wherever they all hold.
Term conditionsLike(const AtomRef &Test, const GuardRef &Guards) {
  std::set<Trap> Risked = {{}};
  Term(Test).forEachAtom(
      [&](const AtomRef &Each) { Risked.insert(Each->MayTrap); });
  Term Product = 1;
  for (const Guard *Around = Guards.get(); Around;
       Around = Around->Outer.get()) {
    const Term Condition = Around->Loop ? 1 : Around->Value.value_or(1);
    bool Safe = Condition.counters().empty() &&
                Product.size() * Condition.size() <= MaxTermSize;
    Condition.forEachAtom(
        [&](const AtomRef &Each) { Safe &= Risked.contains(Each->MayTrap); });
    if (Safe)
      Product = Product * Condition;
  }
  return Product;
}

} // namespace

void executeInHeader(Context &C, const ir::Node *Part) {
  const Scoped Inside(C.Where.InHeader, true);
  execute(C, Part);
}

Iteration iterate(Context &C, const ActiveLoop &Loop) {
  const ir::Loop &Parts = Loop.Parts;
  const auto Self = std::make_shared<Guard>(
      Guard{C.Now.Guards, Loop.Self, {}, Loop.EndsEarly});
  Iteration Pass;
  C.Now.Guards = Pass.Guards = Self;
  const ScalarTracker::Watch Changes(C.Scalars);
  const size_t Returns = C.Run.Frames.back().Returns.size(),
               Depth = C.Cleanups.size();

  runTest(C, Loop, Pass);
  if (Pass.Comparison)
    Self->Value = tripCount(*Pass.Comparison, Loop.Self, Loop.EndsEarly,
                            conditionsLike(Pass.Comparison, Self->Outer));
  for (const ir::Node *Later : Parts.LaterTests)
    C.Run.assume(test(C, Later), Loop.Self);
  if (Pass.TestHasEffects || !Parts.LaterTests.empty())
    Pass.Leaving.push_back(C.Now);

  if (Loop.InStrips)
    touchCombined(C, Parts.Body->At);
  C.Exits.push_back({.Continuable = true,
                     .Cleanups = Depth,
                     .Loop = Loop.Self,
                     .Frames = C.Run.Frames.size()});
  execute(C, Parts.Element);
  execute(C, Parts.Body);
  leaveScope(C, Depth);
  const Exit Left = std::move(C.Exits.back());
  C.Exits.pop_back();
  for (const State &Each : Left.Continues)
    merge(C, Each);
  Pass.Breaks = !Left.Breaks.empty();
  Pass.Leaving.insert(Pass.Leaving.end(), Left.Breaks.begin(),
                      Left.Breaks.end());
  Pass.Returns = C.Run.Frames.back().Returns.size() > Returns;
  Pass.WrittenEarly = Changes.Written;
  executeInHeader(C, Parts.Step);

  Pass.End = C.Now;
  std::ranges::set_difference(Changes.Written, Changes.Created,
                              std::inserter(Pass.Written, Pass.Written.end()));
  return Pass;
}

Iteration iterateDry(Context &C, const ActiveLoop &Loop) {
  const size_t Returns = C.Run.Frames.back().Returns.size();
  Iteration Pass = dryRun(C, [&] { return iterate(C, Loop); });
  C.Run.Frames.back().Returns.resize(Returns);
  return Pass;
}

} // namespace shingle::compiler
