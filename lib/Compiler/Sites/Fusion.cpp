/// \file
/// Chooses the statements to fuse. Where one is a wrapper of the site's call,
/// each strip calls it, and its statements on the far side of the call run only
/// once.
#include "Compiler/Sites/Fusion.h"
#include "Compiler/Sites/CallSearch.h"
#include "Compiler/Sites/Nests.h"
#include "Compiler/Sites/StripMining.h"

#include <numeric>
#include <span>

namespace shingle::compiler {
namespace {

/// The statements of the function that \p Statement does nothing but call, if
/// some of them can be put under a test. Otherwise none.
ir::Nodes wrapperBody(const ir::Node *Statement) {
  const ir::Function *Callee = userCallee(asWritten(Statement));
  if (!Callee || !Callee->Result->isVoid() ||
      !ir::is<ir::Block>(Callee->body()) ||
      contains(Callee->body(), [](const ir::Node *N) {
        return ir::is<ir::Label>(N) && !ir::get<ir::Label>(N).Name.empty();
      }))
    return {};
  return Callee->body()->Parts;
}

/// Adds the loops that \p Statement runs after its last MPI call, and makes
/// what it does until then a prologue. Gives whether there are any.
bool addUnpack(const ir::Node *Statement, CallChain Through,
               StripMining &Strips) {
  const ir::Nodes Body = wrapperBody(Statement);
  const auto End = std::find_if(Body.rbegin(), Body.rend(), callsMpi).base();
  if (End == Body.begin() || Through.size() >= MaxCallDepth)
    return false;
  Through.push_back(asWritten(Statement));
  StripMining Extended = Strips;
  for (auto Each = Body.begin(); Each != End; ++Each) {
    if (Each + 1 == End && addUnpack(*Each, Through, Extended))
      break;
    // A return must be taken by every strip.
    if (!onlySetsVariables(*Each) && !ir::is<ir::Declarations>(*Each) &&
        !contains(*Each, [](const ir::Node *N) {
          return isJump(N, ir::JumpKind::Return);
        }))
      Extended.Once.push_back({{*Each}, Through, /*Last=*/false});
  }
  for (auto Each = End; Each != Body.end(); ++Each)
    if (!addLoops(*Each, Through, Extended))
      return false;
  if (Extended.Loops.size() == Strips.Loops.size())
    return false;
  Strips = std::move(Extended);
  return true;
}

/// The mirror image, for the loops ahead of its first MPI call.
bool addPack(const ir::Node *Statement, CallChain Through,
             StripMining &Strips) {
  const ir::Nodes Body = wrapperBody(Statement);
  auto First = std::ranges::find_if(Body, callsMpi);
  if (First == Body.end() || Through.size() >= MaxCallDepth)
    return false;
  Through.push_back(asWritten(Statement));
  StripMining Extended = Strips;
  for (auto Each = Body.begin(); Each != First; ++Each)
    if (!addLoops(*Each, Through, Extended))
      return false;
  if (addPack(*First, Through, Extended))
    ++First;
  if (Extended.Loops.size() == Strips.Loops.size())
    return false;
  if (First != Body.end())
    Extended.Once.push_back({{First, Body.end()}, Through, /*Last=*/true});
  Strips = std::move(Extended);
  return true;
}

/// Whether braces can go round \p Run without ending the scope of something
/// that is needed after it.
bool canEnclose(const ir::Nodes &Run) {
  const ir::Nodes After = followers(Run.back());
  const auto DiesUnseen = [&](const ir::Node *Step) {
    const auto *Declared = ir::as<ir::Declare>(Step);
    return Declared && !Declared->Named->AddressTaken &&
           Declared->Named->Ty->isScalar() && !Declared->Named->CompileTime &&
           std::ranges::none_of(After, [&](const ir::Node *Later) {
             return mentions(Later, Declared->Named);
           });
  };
  return ir::is<ir::Block>(Run.front()->Parent) &&
         std::ranges::all_of(Run, [&](const ir::Node *Each) {
           const auto *Group = ir::as<ir::Declarations>(Each);
           return Each->Parent == Run.front()->Parent &&
                  (!Group || (!Group->NamesOthers &&
                              std::ranges::all_of(Group->Steps, DiesUnseen)));
         });
}

bool allCopy(std::span<const StripLoop> Loops) {
  return std::ranges::all_of(Loops, onlyCopies, &StripLoop::Loop);
}

std::optional<BuiltWork> buildFused(SiteContext &Unit,
                                    const RegionPlan &Planned) {
  if (Unit.Plain || Planned.Settings.AnyOrder ||
      Planned.Strips->Loops.size() > MaxStripMinings ||
      !canEnclose(Planned.Strips->Fused))
    return std::nullopt;
  const auto Earlier = Unit.LastAttempt;
  auto Built = buildWork(Unit, Planned);
  Unit.LastAttempt = Earlier;
  return Built ? std::optional(std::move(*Built)) : std::nullopt;
}

/// Whether \p Later seems to touch what \p Earlier reaches only in a later
/// iteration.
bool runsAhead(const Footprint &Later, const Footprint &Earlier) {
  if (keyOf(Later.First.Base) != keyOf(Earlier.First.Base) ||
      (Later.Mode == Footprint::Kind::Reads && Later.Mode == Earlier.Mode) ||
      !Later.Within.empty() || !Earlier.Within.empty())
    return false;
  if (Later.Step != Earlier.Step)
    return Later.Step == 0 || Earlier.Step == 0;
  if (Later.Step == 0 && Later.First.Offset == Earlier.First.Offset)
    return true;
  const AtomRef Size = Later.elementSize();
  const Term Beyond = Later.First.Offset + Later.First.Width -
                      Earlier.First.Offset - Earlier.Step;
  const auto Elements = Size ? Beyond.dividedBy(Size) : Beyond;
  return Earlier.Step.isNonNegative() && Elements &&
         Elements->constant().value_or(0) > 0;
}

bool isPrivate(const Footprint &Touched, const Description &Described) {
  return std::ranges::any_of(Described.Checks, [&](const Footprint &Each) {
    return Each.Mode == Footprint::Kind::Private &&
           keyOf(Each.First.Base) == keyOf(Touched.First.Base);
  });
}

bool lastLoopUsesPrivate(const Description &Described) {
  const auto Last =
      std::find_if(Described.Parts.rbegin(), Described.Parts.rend(),
                   [](const Part &Each) { return Each.Loop; });
  return std::ranges::any_of(Last->Footprints, [&](const Footprint &Each) {
    return isPrivate(Each, Described);
  });
}

/// Whether one of two trip counts may be a multiple of the other, and both
/// loops move through an array that one of them writes.
bool mayKeepPace(const Part &Before, const Part &Next) {
  const auto Few = Before.Trips.constant(), Many = Next.Trips.constant();
  if (!Next.Proportional ||
      (Few && Many ? std::gcd(*Few, *Many) != std::min(*Few, *Many)
                   : (Next.Trips - Before.Trips).constant().has_value()))
    return false;
  for (const Footprint &Later : Next.Footprints)
    for (const Footprint &Each : Before.Footprints)
      if (keyOf(Later.First.Base) == keyOf(Each.First.Base) &&
          Later.Step != 0 && Each.Step != 0 &&
          (Later.Mode == Footprint::Kind::Writes ||
           Each.Mode == Footprint::Kind::Writes))
        return true;
  return false;
}

/// Takes the next loop into \p Planned, if that does more than copy.
bool extendFusion(const Marks &Marked, RegionPlan &Planned) {
  StripMining &Strips = *Planned.Strips;
  const size_t Before = Strips.Loops.size();
  const ir::Node *Next = Marked.extendToLoop(Planned.Statements);
  Strips.Fused = {std::ranges::find(Planned.Statements, Planned.Looping),
                  Planned.Statements.end()};
  return Next && !Marked.on(Next) && addLoops(Next, {}, Strips) &&
         !allCopy(std::span(Strips.Loops).subspan(Before));
}

std::optional<BuiltWork> buildConsuming(SiteContext &Unit,
                                        const RegionPlan &Planned) {
  auto Built = buildFused(Unit, Planned);
  return Built && Built->Needs && advanceTogether(Built->Made.Described)
             ? Built
             : std::nullopt;
}

} // namespace

std::optional<BuiltWork> fuseWithPack(SiteContext &Unit, RegionPlan Planned) {
  const ir::Nodes &All = Planned.Statements;
  const auto Begin = std::ranges::find(All, Planned.Looping),
             Calling = std::ranges::find(All, Planned.Produced.Statements[0]);
  StripMining Strips;
  size_t Marked = 0;
  auto End = Begin;
  for (auto Each = Begin; Each != Calling; ++Each) {
    if (!addLoops(*Each, {}, Strips))
      return std::nullopt;
    Marked = Each == Begin ? Strips.Loops.size() : Marked;
    End = holdsLoop(*Each) ? Each + 1 : End;
  }
  if (addPack(*Calling, {}, Strips))
    End = Calling + 1;
  // The clause speaks of the calls in the marked loop alone.
  if (Marked == 0 || Strips.Loops.size() == Marked ||
      (Planned.Settings.Writes &&
       !allCopy(std::span(Strips.Loops).subspan(Marked))))
    return std::nullopt;
  Strips.Fused = {Begin, End};
  Planned.Strips = std::move(Strips);
  return buildFused(Unit, Planned);
}

std::optional<BuiltWork> fuseWithUnpack(SiteContext &Unit, const Marks &Marked,
                                        RegionPlan &Planned) {
  RegionPlan Alone = Planned;
  StripMining Unpack;
  const ir::Node *Wrapper = Planned.Consumed.Statements.back();
  const bool InWrapper =
      allAre(Planned.Consumed.calls(), {mpi::Family::Collective}) &&
      addUnpack(Wrapper, {}, Unpack);
  if (InWrapper) {
    Alone.Statements = Planned.Consumed.Statements;
    Alone.Looping = Wrapper;
  } else if (!Planned.Looping || Planned.Settings.Writes ||
             Marked.on(Planned.Looping) ||
             !addLoops(Planned.Looping, {}, Unpack) || !allCopy(Unpack.Loops)) {
    return std::nullopt;
  }
  if (Planned.Settings.Writes && !allCopy(Unpack.Loops))
    return std::nullopt;
  Unpack.Fused = {Alone.Looping};
  Alone.Strips = Unpack;

  std::optional<BuiltWork> Best;
  for (RegionPlan Longer = Alone; extendFusion(Marked, Longer);) {
    auto Built = buildConsuming(Unit, Longer);
    if (!Built || (Best && !lastLoopUsesPrivate(Built->Made.Described)))
      break;
    Best = std::move(Built);
    Planned = Longer;
    // A `writes` clause speaks of the first transform alone.
    if (Planned.Settings.Private.empty() || Planned.Settings.Writes)
      break;
  }
  if (Best || !InWrapper)
    return Best;
  Best = buildConsuming(Unit, Alone);
  if (Best)
    Planned = std::move(Alone);
  return Best;
}

bool advanceTogether(const Description &Described) {
  std::vector<const Part *> Earlier;
  for (const Part &Next : Described.Parts) {
    if (!Next.Loop)
      continue;
    if (Next.Fused && Earlier.back()->Trips != Next.Trips &&
        !mayKeepPace(*Earlier.back(), Next))
      return false;
    for (const Part *Before : Next.Fused ? Earlier : decltype(Earlier)())
      for (const Footprint &Later : Next.Footprints)
        for (const Footprint &Each : Before->Footprints)
          if (runsAhead(Later, Each) && !isPrivate(Later, Described))
            return false;
    Earlier.push_back(&Next);
  }
  return true;
}

} // namespace shingle::compiler
