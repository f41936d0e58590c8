/// \file
/// Effects, dependences, the loops' syntax, and footprints, in that order.
#include "Compiler/Sites/WorkBuilder.h"
#include "Compiler/Sites/CallSearch.h"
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

/// The trip counts decide which loops of a fused block go together, so they
/// come first. That may change the loops of \p Code.
OrRefusal<Analysed> analyseAligned(SiteContext &Unit, Region &Code) {
  const auto Visible = Unit.Language.namesAt(Code.Statements.front());
  auto Found = analyse(Unit, Code, *Visible);
  if (!Code.Strips.FusedBlock)
    return Found;
  Region Unfused = Code;
  Unfused.Strips = {.Loops = {Code.Strips.Loops.front()}};
  const auto Counted = Found ? Found : analyse(Unit, Unfused, *Visible);
  if (Counted && alignNests(Code.Strips, Counted->Evaluated->Facts.Trips))
    return analyse(Unit, Code, *Visible);
  return Found;
}

OrRefusal<LoopSyntax> syntaxOf(FrontEnd &Language, const Region &Code,
                               size_t Index, const Evaluation &Evaluated) {
  const StripLoop &Strips = Code.Strips.Loops[Index];
  const LoopUses &Uses = Evaluated.Scalars.Loops[Index];
  const HeaderFacts &Header = Evaluated.Facts.Headers[Index];
  for (const ir::Node *Step : Strips.Through)
    if (const auto Refused = checkOutsideDirectives("loop", Step))
      return *Refused;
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
      (Code.Strips.FusedBlock || (!Code.Consumed.empty() && !Header.PureTest)))
    return Refusal{
        Reason::LoopForm, Strips.Loop->At,
        "the loop's header cannot be cut into strips",
        "write it as 'for (int i = first; i < bound; i += step)', with no "
        "'break'"};
  if (const LoopEffects &Loop = Evaluated.Found.Loops[Index];
      Code.Strips.FusedBlock && Loop.Self->Outer && !Loop.Nested &&
      !Loop.Self->Outer->Value)
    return Refusal{Reason::NotFusable, Loop.At,
                   "whether the loop runs is not known in advance",
                   "move the test out of the block"};
  return Syntax;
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

/// Finds the statements ahead of which \p Made adds code.
std::optional<Refusal> placeWork(FrontEnd &Language, const Region &Code,
                                 Work &Made) {
  const auto First = Language.statementSyntax(Code.Statements.front());
  if (!First)
    return First.refusal();
  Made.First = *First;
  if (Code.Strips.FusedBlock) {
    const auto Block = Language.statementSyntax(Code.Strips.FusedBlock);
    if (!Block)
      return Block.refusal();
    Made.FusedBlock = *Block;
  }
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
  auto Found = analyseAligned(Unit, Code);
  if (!Found)
    return Found.refusal();
  const Evaluation &Evaluated = *Found->Evaluated;
  auto Conditions = Language.buildConditions(Code, Evaluated.Facts.Callees);
  if (!Conditions)
    return Conditions.refusal();

  BuiltWork Built;
  Work &Made = Built.Made;
  Made.Evaluated = Found->Evaluated;
  for (size_t I = 0; I < Code.Strips.Loops.size(); ++I) {
    auto Syntax = syntaxOf(Language, Code, I, Evaluated);
    if (!Syntax)
      return Syntax.refusal();
    if (Syntax->Form != LoopSyntax::Kind::Counted || Code.Strips.FusedBlock)
      Found->Orders[I].Reorderable = Found->Orders[I].Independent = false;
    Made.Loops.push_back(std::move(*Syntax));
  }
  auto Described =
      describe(Evaluated.Found, Found->Orders, Language.notation());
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
  Made.Nests = overlappedNests(Code, Evaluated);
  for (const CallEffects &Call : Evaluated.Found.Calls)
    if (Call.Produced)
      Built.Fed.push_back(feeds(Evaluated.Found, Call));
    else
      Built.Needs |= needs(Evaluated.Found, Call);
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

Region regionOf(const SiteContext &Unit, const RegionPlan &Planned) {
  Region Code{.Statements = Planned.Statements,
              .Consumed = Planned.Consumed.calls(),
              .Produced = Planned.Produced.calls(),
              .Settings = Planned.Settings};
  Code.MayInspect = Planned.mayInspect();
  Code.Others = Unit.Others;
  Code.Earlier = Planned.Earlier;
  Code.HandsTo = Planned.HandsTo;
  Code.Serves = Planned.Serves;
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
    AfterLoop = Statement == Planned.Looping ||
                (AfterLoop && !Code.Consumed.empty() && !Code.Produced.empty());
  }
  return Code;
}

/// The ways to strip-mine a plan, likeliest first. A producer's last loop is
/// the likeliest to finish the message, and a consumer's first to need it.
OrRefusal<std::vector<StripMining>> candidatesFor(const RegionPlan &Planned) {
  std::vector<StripMining> Candidates = findStripMinings(Planned.Looping);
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

bool RegionPlan::mayInspect() const {
  const CallGroup &First = Consumed.Statements.empty() ? Produced : Consumed;
  return !Serves && protocolOf(First, Settings) != Protocol::Ordinary &&
         !ir::enclosing<ir::Directive>(Statements.front());
}

Evaluation evaluateUncut(SiteContext &Unit, RegionPlan Planned) {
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
    auto Built = buildOrBlame(Unit, Code);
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
