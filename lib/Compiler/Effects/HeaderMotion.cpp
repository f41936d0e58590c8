/// \file
/// Evaluates parts of a header again, in the states in which strips would.
#include "Compiler/Effects/HeaderMotion.h"
#include "Compiler/Effects/ControlFlow.h"

namespace shingle::compiler {
namespace {

bool isKnownThroughout(const Value &Held) {
  if (!Held.Fields.empty())
    return std::ranges::all_of(Held.Fields, [](const auto &Each) {
      const ir::Record *Layout = Each.first->Ty->Layout;
      return (Layout && Layout->Fields.empty() && Layout->Bases.empty()) ||
             isKnownThroughout(*Each.second);
    });
  return Held.Pointer ? Held.Pointer->Name != nullptr : Held.Int.has_value();
}

/// For a view such as `iota(0, n)`, which each strip makes anew.
bool givesSameView(Context &C, const ir::Declare &Range, SlotId View) {
  const Value First = C.Vars.valueOf(View);
  return isKnownThroughout(First) && First == dryRun(C, [&] {
                                       evaluate(C, Range.Value);
                                       return C.Vars.valueOf(View);
                                     });
}

} // namespace

bool givesSameRange(Context &C, const ir::Loop &Header) {
  const auto *Range = ir::as<ir::Declare>(Header.Range.Target);
  if (!Range)
    return true;
  if (const Value Held = C.Vars.valueOf({Range->Named});
      Held.slot() && Held.slot()->Id.Temporary)
    return givesSameView(C, *Range, Held.slot()->Id);
  const Value Again = dryRun(C, [&] { return evaluate(C, Range->Value); });
  return Again.pointee().Name && Again == C.Vars.valueOf({Range->Named});
}

bool givesSameBounds(Context &C, const ir::Loop &Header) {
  const Scoped Kept(C.FixedBounds, C.FixedBounds);
  return std::ranges::all_of(fixedBounds(Header), [&](const ir::Node *Each) {
    const Value Fixed = C.FixedBounds.extract(Each).mapped();
    const auto IsSameIn = [&](const State &When) {
      const Scoped Then(C.Now, When);
      return dryRun(C, [&] { return evaluate(C, Each); }) == Fixed;
    };
    return (!C.Where.Team || IsSameIn(C.Loops.BeforeStrips)) &&
           (!C.Code.Strips.isFused() || IsSameIn(C.Now));
  });
}

bool canHoistHeader(Context &C, const ir::Loop &Header,
                    const ir::Symbol *Counter, const std::optional<Term> &Step,
                    const State &Entry) {
  const auto Counted = countedHeader(Header, Counter);
  if (!Counted)
    return true;
  const auto FirstIn = [&](const State &When) {
    const Scoped Then(C.Now, When);
    return dryRun(C, [&] { return evaluate(C, Counted->First).Int; });
  };
  if (C.Where.Team && FirstIn(C.Loops.BeforeStrips) != FirstIn(Entry))
    return false;

  const Scoped Kept(C.Now, C.Loops.BeforeStrips);
  const auto StepIsReady = [&] {
    if (!Counted->Amount)
      return true;
    const EffectSummary Before = C.Run.Tally;
    const auto Amount =
        dryRun(C, [&] { return evaluate(C, Counted->Amount).Int; });
    const EffectSummary Done = C.Run.since(Before);
    return !Done.hasEffect() && !Done.Checks && Amount &&
           Step == *Amount * (Counted->Descends ? -1 : 1);
  };
  if (!StepIsReady())
    return false;
  {
    // In a fused block the first value is taken for each strip, and so counts
    // as intervening code.
    const Scoped Between(C.Where.StripLoop, std::nullopt);
    const Scoped Quiet(C.Where.DryRuns,
                       C.Where.DryRuns + !C.Code.Strips.isFused());
    evaluate(C, Counted->First);
  }
  return StepIsReady();
}

} // namespace shingle::compiler
