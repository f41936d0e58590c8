/// \file
/// Effects, dependences, the loops' syntax, and footprints, in that order.
#include "Compiler/Sites/WorkBuilder.h"
#include "Compiler/Effects/Teams.h"
#include "Compiler/IR/Callees.h"
#include "Compiler/Sites/CallSearch.h"
#include "Compiler/Sites/Interchange.h"
#include "Compiler/Sites/Missing.h"
#include "Compiler/Sites/Nests.h"
#include "Compiler/Sites/StripMining.h"
#include "Compiler/Sites/Threads.h"

#include <fmt/format.h>

namespace shingle::compiler {
namespace {

/// A region that has passed the first two stages.
struct Analysed {
  std::shared_ptr<const Evaluation> Evaluated;
  std::vector<LoopOrder> Orders;
};

OrRefusal<Analysed> analyse(SiteContext &Unit, const Region &Code,
                            const Names &Visible) {
  Unit.LastAttempt = std::make_shared<const Evaluation>(
      findEffects(Unit.Language.module(), Code, Visible));
  auto Orders = findDependences(Code, *Unit.LastAttempt);
  if (!Orders)
    return Orders.refusal();
  return Analysed{Unit.LastAttempt, std::move(*Orders)};
}

/// Drops the alternatives that never run, as those that a constant argument
/// rules out. Gives whether there were some, and others are left.
bool dropDeadArms(StripMining &Strips, const Effects &Found) {
  std::vector<StripLoop> Live;
  for (size_t I = 0; I < Found.Loops.size(); ++I)
    if (Found.Loops[I].Self)
      Live.push_back(Strips.Loops[I]);
  if (Strips.isFused() || Live.empty() || Live.size() == Strips.Loops.size())
    return false;
  Strips.Loops = std::move(Live);
  return true;
}

/// The trip counts decide which loops of a fused block go together, so they
/// come first. That may change the loops of \p Code.
OrRefusal<Analysed> analyseAligned(SiteContext &Unit, Region &Code) {
  const auto Visible = Unit.Language.namesAt(Code.scope());
  auto Found = analyse(Unit, Code, *Visible);
  if (!Found && Found.refusal().Why == Reason::NoLoop &&
      dropDeadArms(Code.Strips, Unit.LastAttempt->Found))
    return analyse(Unit, Code, *Visible);
  if (!Code.Strips.isFused() || Code.Strips.Loops.size() == 1 ||
      std::ranges::any_of(Code.Strips.Loops, &StripLoop::Nest))
    return Found;
  Region Unfused = Code;
  Unfused.Strips = {.Loops = {Code.Strips.Loops.front()}};
  const auto Counted = Found ? Found : analyse(Unit, Unfused, *Visible);
  if (Counted && alignNests(Code.Strips, Counted->Evaluated->Facts.Trips))
    return analyse(Unit, Code, *Visible);
  return Found;
}

/// Such as "line 12: u[i - 1], u[i + 1]".
std::string commentOn(FrontEnd &Language, const ir::Nodes &Accesses) {
  constexpr size_t MaxShown = 3;
  if (Accesses.empty())
    return "";
  std::vector<std::string> Shown;
  for (const ir::Node *Each : Accesses)
    if (std::string Words =
            Shown.size() <= MaxShown ? Language.excerpt(Each) : "";
        !Words.empty() && std::ranges::count(Shown, Words) == 0)
      Shown.push_back(Shown.size() == MaxShown ? "..." : std::move(Words));
  return fmt::format(
      "line {}{}{}",
      Language.module().sources().resolve(Accesses.front()->At).Line,
      Shown.empty() ? "" : ": ", fmt::join(Shown, ", "));
}

/// \p Once is in a wrapper of the site's calls, and so is lent the site along
/// with one of those.
std::optional<Refusal> addGuard(FrontEnd &Language, const Region &Code,
                                const OneTime &Once, Work &Made) {
  const std::vector<SiteCall> &Calls =
      Once.Last ? Code.Produced : Code.Consumed;
  const auto Within = std::ranges::find_if(Calls, [&](const SiteCall &Each) {
    return std::ranges::mismatch(Once.Through, Each.Through).in1 ==
           Once.Through.end();
  });
  if (Within == Calls.end())
    return Refusal{Reason::NotFusable, Once.Statements.front()->At,
                   "this function makes none of the site's calls",
                   "mark a block of the loops"};
  const auto Call = Language.callSyntax(*Within, {std::nullopt, false});
  const auto Text = spanOf(Language, Once.Statements);
  if (!Call || !Text)
    return Call ? Text.refusal() : Call.refusal();
  const RegionFacts &Facts = Made.Evaluated->Facts;
  const auto Reached = Facts.OncePart.find(Once.Statements.front());
  // What the evaluation does not reach lies past the last call.
  const int Part = Reached != Facts.OncePart.end()
                       ? Reached->second
                       : Made.Evaluated->Found.LoopsAfter + Once.Last;
  Made.Guards.push_back(
      {Once.Last ? Guarded::When::LastStrip : Guarded::When::FirstStrip,
       *Text,
       {Call->Through.begin(),
        Call->Through.begin() + std::ssize(Once.Through)},
       Part});
  return std::nullopt;
}

/// One iteration of a transform may take a whole plane, and far longer than MPI
/// can go without a poll. So the next loop within it polls too, if each
/// iteration of that holds a nest.
void addInnerPolls(FrontEnd &Language, const Region &Code, Work &Made) {
  const auto IsNest = [](const ir::Node *N) {
    return ir::is<ir::Loop>(N) && hasLongIterations(N);
  };
  for (const StripLoop &Each : Code.Strips.Loops) {
    const auto Inner =
        ir::is<ir::Loop>(Each.Loop) ? innerLoop(Each) : std::nullopt;
    if (!Inner || ir::enclosing<ir::Directive>(Inner->Loop) ||
        !ir::reaches(ir::get<ir::Loop>(Inner->Loop).Body, IsNest))
      continue;
    const StripMining Alone{
        .Loops = {{Inner->Loop, Inner->Whole, Each.Through}}};
    if (const auto Syntax = Language.loopSyntax(Alone, 0, {false, nullptr}))
      Made.Yielding.push_back(*Syntax);
  }
}

/// Finds the statements ahead of which \p Made adds code.
std::optional<Refusal> placeWork(FrontEnd &Language, const Region &Code,
                                 Work &Made) {
  const auto First = Language.statementSyntax(Code.Statements.front());
  if (!First)
    return First.refusal();
  Made.First = *First;
  if (Code.Strips.isFused()) {
    const ir::Nodes &Run = Code.Strips.Fused;
    const auto Text = spanOf(Language, Run);
    if (!Text)
      return Text.refusal();
    Made.Fused = {*Text, Run.size() == 1 && ir::is<ir::Block>(Run[0])};
    if (!Code.Plain && Code.Strips.Loops.size() > 1)
      addInnerPolls(Language, Code, Made);
  }
  for (const OneTime &Each : Code.Strips.Once)
    if (auto Refused = addGuard(Language, Code, Each, Made))
      return Refused;
  for (const auto &[Number, Statement] : Made.Evaluated->Facts.PartStarts) {
    const auto Text = Language.statementSyntax(Statement);
    if (!Text)
      return Text.refusal();
    Made.PartStarts[Number] = Text->Begin;
  }
  return std::nullopt;
}

OrRefusal<BuiltWork> buildRegion(SiteContext &Unit, Region Code) {
  FrontEnd &Language = Unit.Language;
  Code.MayInspect &= crewOf(Code) == Crew::Alone &&
                     std::ranges::none_of(Code.Strips.Loops, isShared);
  auto Found = analyseAligned(Unit, Code);
  if (!Found)
    return Found.refusal();
  const Evaluation &Evaluated = *Found->Evaluated;
  BuiltWork Built;
  Work &Made = Built.Made;
  Made.Evaluated = Found->Evaluated;
  for (size_t I = 0; I < Code.Strips.Loops.size(); ++I) {
    auto Syntax = syntaxOf(Language, Code, I, Evaluated);
    if (!Syntax)
      return Syntax.refusal();
    if (Syntax->Form != LoopSyntax::Kind::Counted || Code.Strips.isFused())
      Found->Orders[I].Reorderable = Found->Orders[I].Independent = false;
    Made.Loops.push_back(std::move(*Syntax));
  }
  if (const auto Refused = planThreads(Language, Code, Made))
    return *Refused;
  if (const auto Refused =
          describeWork(Language, Code, Evaluated.Found, Found->Orders, Made))
    return *Refused;
  Made.Nests = overlappedNests(Code, Evaluated);
  for (const CallEffects &Call : Evaluated.Found.Calls)
    if (!Call.Produced)
      Built.Needs |= needs(Evaluated.Found, Call);
    else if (Call.Op->isBlocking() || Call.Op->sendBuffer())
      Built.Fed.push_back(feeds(Evaluated.Found, Call));
  if (const auto Refused = placeWork(Language, Code, Made))
    return *Refused;
  return Built;
}

/// A timer in another file is the first obstacle of many a site, and the
/// easiest to remove. If there is another, that one is at fault.
OrRefusal<BuiltWork> buildOrBlame(SiteContext &Unit, Region Code) {
  auto Built = buildRegion(Unit, Code);
  if (Built || Built.refusal().Why != Reason::UnknownCallee)
    return Built;
  Code.OverlookTimers = true;
  auto Without = buildRegion(Unit, Code);
  return Without ? Built : Without;
}

/// Fused code may have to do without its diagnostics. And where no trip counts
/// show which loops go together, their strides may.
OrRefusal<BuiltWork> buildInStep(SiteContext &Unit, Region Code) {
  auto Built = buildOrBlame(Unit, Code);
  if (Unit.Plain)
    return Built;
  const auto First = Unit.LastAttempt;
  if (!Built) {
    Code.SkipsDiagnostics = true;
    if (auto Quiet = buildRegion(Unit, Code))
      Built = std::move(Quiet);
  }
  if (Built && alignByStrides(Code.Strips, Built->Made.Evaluated->Found))
    if (auto Aligned = buildRegion(Unit, Code))
      Built = std::move(Aligned);
  Unit.LastAttempt = Built ? Built->Made.Evaluated : First;
  return Built;
}

/// Cuts an inner loop of the nest in place of the outermost, if that one walks
/// along the message. A message that stays whole has no use for that, and a
/// clause is a promise about the marked loop.
OrRefusal<BuiltWork> buildAlongMessage(SiteContext &Unit,
                                       const RegionPlan &Planned, Region Code) {
  auto Built = Code.Strips.isFused() ? buildInStep(Unit, Code)
                                     : buildOrBlame(Unit, Code);
  const CallGroup &Group =
      Code.Produced.empty() ? Planned.Consumed : Planned.Produced;
  if (Unit.Plain || !Code.admits(Technique::Interchange) ||
      Code.Strips.Loops.size() != 1 || Code.Settings.Writes ||
      Code.Settings.AnyOrder || Code.Settings.Whole ||
      protocolOf(Group, Code.Settings) == Protocol::Ordinary ||
      (!Code.Produced.empty() && !Code.Consumed.empty()) ||
      (!Built && Built.refusal().Why != Reason::NothingEarly))
    return Built;
  const auto First = Built ? Built->Made.Evaluated : Unit.LastAttempt;
  const auto Inner = First->Refused
                         ? std::nullopt
                         : findWalkingLoop(Code.Strips.Loops[0], First->Found);
  if (!Inner)
    return Built;
  Code.MayInspect = false;
  Code.Strips = {.Loops = {*Inner}, .Fused = {Planned.Looping}};
  auto Swapped = ir::is<ir::Declarations>(Planned.Looping)
                     ? Built
                     : buildRegion(Unit, Code);
  Unit.LastAttempt = First;
  return Swapped ? Swapped : Built;
}

/// The region of \p Planned, as far as Region::admits() looks.
Region shapeOf(const RegionPlan &Planned) {
  return {.Statements = Planned.Statements,
          .Strips = Planned.Strips.value_or(StripMining()),
          .PassesCalls = Planned.PassesCalls,
          .Scope = Planned.Hoisted.empty()
                       ? nullptr
                       : followers(Planned.Hoisted.back()).front(),
          .Earlier = Planned.Earlier,
          .HandsTo = Planned.HandsTo,
          .Serves = Planned.Serves};
}

Region regionOf(const SiteContext &Unit, const RegionPlan &Planned) {
  Region Code = shapeOf(Planned);
  Code.Consumed = Planned.Consumed.calls();
  Code.Produced = Planned.Produced.calls();
  Code.Settings = Planned.Settings;
  Code.Plain = Unit.Plain;
  Code.MayInspect = Planned.mayInspect();
  Code.Others = Unit.Others;
  const ir::Nodes Looping =
      Planned.Strips ? Planned.Strips->Fused : ir::Nodes{Planned.Looping};
  const size_t Leading =
      std::max<size_t>(Planned.Consumed.Statements.size(), 1);
  // The end of the loop begins a new part without being told, so the statement
  // after it needs no mark. In a chain, that part lasts until the producer's
  // call.
  bool AfterLoop = false;
  for (size_t I = 0; I < Code.Statements.size(); ++I) {
    const ir::Node *Statement = Code.Statements[I];
    if (Planned.InParts && I >= Leading && !AfterLoop && !callsMpi(Statement))
      Code.PartStarts.insert(Statement);
    AfterLoop = std::ranges::count(Looping, Statement) > 0 ||
                (AfterLoop && !Code.Consumed.empty() && !Code.Produced.empty());
  }
  return Code;
}

/// The ways to strip-mine a plan, likeliest first. A producer's last loop is
/// the likeliest to finish the message, and a consumer's first to need it.
OrRefusal<std::vector<StripMining>> candidatesFor(const RegionPlan &Planned) {
  if (Planned.Strips)
    return std::vector{*Planned.Strips};
  std::vector<StripMining> Candidates = findStripMinings(Planned.Looping);
  if (Planned.Settings.AnyOrder)
    std::ranges::copy(findPanelProducts(Planned.Looping),
                      std::back_inserter(Candidates));
  // Clauses are promises about a loop that is in plain sight, if there is one.
  if (Candidates.empty() ||
      !(Planned.Settings.Writes || Planned.Settings.AnyOrder))
    Candidates = findStripMinings(Planned.Looping, Loops::EvenHidden);
  if (Planned.Consumed.Statements.empty())
    std::ranges::reverse(Candidates);
  const auto Fused = fuseLoops(Planned.Looping);
  if (Fused && Planned.MustFuse && Candidates.size() > MaxStripMinings)
    return Refusal{Reason::TooComplex, Planned.Looping->At,
                   "the block holds more than " +
                       std::to_string(MaxStripMinings) + " loops",
                   "mark a block of the last few"};
  if (Fused && Planned.MustFuse)
    Candidates.clear();
  if (Fused)
    Candidates.insert(Candidates.begin(), *Fused);
  if (Candidates.empty())
    return noLoopIn(Planned.Looping);
  return Candidates;
}

} // namespace

OrRefusal<LoopSyntax> syntaxOf(FrontEnd &Language, const Region &Code,
                               size_t Index, const Evaluation &Evaluated) {
  const StripLoop &Strips = Code.Strips.Loops[Index];
  const LoopUses &Uses = Evaluated.Scalars.Loops[Index];
  const HeaderFacts &Header = Evaluated.Facts.Headers[Index];
  auto Syntax =
      Language.loopSyntax(Code.Strips, Index,
                          {.MayCutHeader = !Uses.Breaks && Header.Repeatable,
                           .Counter = Uses.Counter});
  if (!Syntax)
    return Syntax;
  if (const auto Refused =
          checkDirectivesOn(Strips, Syntax->Form, Code.Settings.AnyOrder))
    return *Refused;
  // A polling loop makes its test before it can wait for what that reads.
  if (Syntax->Form == LoopSyntax::Kind::Polling &&
      (Code.Strips.isFused() || (!Code.Consumed.empty() && !Header.PureTest)))
    return Refusal{
        Reason::LoopForm, Strips.Loop->At,
        "the loop's header cannot be cut into strips",
        "write it as 'for (int i = first; i < bound; i += step)', with no "
        "'break'"};
  if (const LoopEffects &Loop = Evaluated.Found.Loops[Index];
      Code.Strips.isFused() && Loop.Self->Outer && !Loop.Nested &&
      !Loop.Self->Outer->Value)
    return Refusal{Reason::NotFusable, Loop.At,
                   "whether the loop runs is not known in advance",
                   "move the test out of the block"};
  return Syntax;
}

std::optional<Refusal> describeWork(FrontEnd &Language, const Region &Code,
                                    const Effects &Found,
                                    const std::vector<LoopOrder> &Orders,
                                    Work &Made) {
  auto Conditions =
      Language.buildConditions(Code, Made.Evaluated->Facts.Callees);
  if (!Conditions)
    return Conditions.refusal();
  auto Described = describe(Found, Orders, Language.notation());
  if (!Described)
    return Described.refusal();
  Made.Described = std::move(*Described);
  Made.Described.Conditions = std::move(*Conditions);
  for (Part &Each : Made.Described.Parts) {
    for (Footprint &Touched : Each.Footprints)
      Touched.Comment = commentOn(Language, Touched.Causes);
    for (IndexedFootprint &Touched : Each.Indexed)
      Touched.Origin.Comment = commentOn(Language, Touched.Origin.Causes);
  }
  return std::nullopt;
}

OrRefusal<Span> spanOf(FrontEnd &Language, const ir::Nodes &Statements) {
  const auto First = Language.statementSyntax(Statements.front()),
             Last = Language.statementSyntax(Statements.back());
  if (!First || !Last)
    return (First ? Last : First).refusal();
  const SourceMap &Sources = Language.module().sources();
  if (const ir::Nodes Next = followers(Statements.back());
      !Next.empty() && !Sources.isBefore(Next[0]->At, Last->Begin) &&
      Sources.isBefore(Next[0]->At, Last->End))
    return Refusal{Reason::Macro, Statements.back()->At,
                   "this macro holds several statements",
                   "put 'do { } while (0)' around its text"};
  return Span{First->Begin, Last->End};
}

bool RegionPlan::mayInspect() const {
  const CallGroup &First = Consumed.Statements.empty() ? Produced : Consumed;
  return shapeOf(*this).admits(Technique::Inspection) &&
         protocolOf(First, Settings) != Protocol::Ordinary &&
         !ir::enclosing<ir::Directive>(Statements.front());
}

Evaluation evaluateUncut(SiteContext &Unit, RegionPlan Planned) {
  assert(!Planned.Strips);
  Planned.Looping = nullptr;
  return findEffects(Unit.Language.module(), regionOf(Unit, Planned),
                     *Unit.Language.namesAt(Planned.Statements.front()));
}

OrRefusal<BuiltWork> buildWork(SiteContext &Unit, const RegionPlan &Planned) {
  Region Code = regionOf(Unit, Planned);
  if (!Planned.Looping)
    return buildOrBlame(Unit, Code);
  const auto Candidates = candidatesFor(Planned);
  if (!Candidates)
    return Candidates.refusal();

  // The first that touches the message wins, else the first that is accepted at
  // all.
  std::optional<OrRefusal<BuiltWork>> Best;
  for (const StripMining &Each : *Candidates) {
    Code.Strips = Each;
    auto Built = buildAlongMessage(Unit, Planned, Code);
    if (Built && std::ranges::all_of(Built->Made.Nests, &Nest::Copies))
      Built->Made.PassedOver = heavierLoopBeside(
          Planned.Looping,
          Code.Consumed.empty() ? Site::Kind::Producer : Site::Kind::Consumer);
    // Clauses are promises about a consumer's first loop alone.
    const bool Promised = Code.Settings.Writes || Code.Settings.AnyOrder;
    if (Built &&
        (Built->Fed.empty() ? Built->Needs || Promised : Built->Fed.front()))
      return Built;
    if (!Best || (Built && !*Best))
      Best = std::move(Built);
  }
  return *Best;
}

std::optional<Refusal> checkAggregation(SiteContext &Unit, const ir::Node *Loop,
                                        const Clauses &Settings) {
  const Region Code{.Statements = {Loop},
                    .Consumed = findSiteCalls(Loop),
                    .Settings = Settings,
                    .Aggregates = true};
  if (Settings.Match.empty())
    return Refusal{
        Reason::NeedsMatch, Code.Consumed.front().Call->At,
        "the far end expects each message by itself",
        "give the sending and the receiving loop a pragma with the same "
        "'match(id)'"};
  const auto Found = analyse(Unit, Code, *Unit.Language.namesAt(Loop));
  if (!Found)
    return Found.refusal();
  if (const auto At = allAre(Code.Consumed, {mpi::Family::Send})
                          ? findWaitForFile(Found->Evaluated->Found)
                          : std::nullopt)
    return Refusal{
        Reason::Unsupported, *At,
        "the loop may wait for a file while its messages are held back",
        "wait for the file outside the loop"};
  return std::nullopt;
}

} // namespace shingle::compiler
