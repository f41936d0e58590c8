/// \file
/// Goes through a chain's sites, and through the work and the calls of each.
#include "Compiler/Rewrite/ChainEmitter.h"

#include <fmt/format.h>

namespace shingle::compiler {

void ChainEmitter::run() {
  if (const auto Routine = Sites.front().Serves) {
    openChain(serverDeclaration(
        fmt::format("shingle_serve({}, {})", Language.table(), *Routine)));
    emitWork(0, Sites.front().Works.front());
    return closeChain();
  }
  Lines Declarations, Links;
  for (size_t I = 0; I < Sites.size(); ++I) {
    append(Declarations, declaration(I));
    if (I > 0)
      append(Links, Language.call("shingle_chain", {handle(I - 1), handle(I)}));
  }
  for (const Work &Each : Sites.front().Works)
    for (const Span &Statement : Each.Hoisted)
      hoist(Statement, Sites.front().Start.Begin);
  openChain(std::move(Declarations));
  const Work *Shown = nullptr;
  for (size_t I = 0; I < Sites.size(); ++I) {
    const Site &Each = Sites[I];
    const bool Shares = Each.SharesWork && Shown;
    Shown = Each.Works.empty() ? Shown : Each.Works.data();
    list(I,
         listing(Each, Shares ? std::span(Shown, 1) : std::span(Each.Works)));
  }
  Text.above(Sites.front().Start.Begin, Links);
  for (size_t I = 0; I < Sites.size(); ++I)
    emitSite(I);
  closeChain();
}

ChainEmitter::Literals ChainEmitter::literalsOf(const Site &Each) const {
  static constexpr const char *Roles[] = {
      "SHINGLE_PRODUCER", "SHINGLE_CONSUMER", "SHINGLE_AGGREGATOR",
      "SHINGLE_ROUNDS"};
  return {.Role = Language.constants({Roles[static_cast<int>(Each.Role)]}),
          .Name = Language.string(Each.Name),
          .File = Text.fileLiteral(Each.At),
          .Line = std::to_string(Text.where(Each.At).second),
          .Match = Language.string(Each.match()),
          .Tile = Each.isWhole() ? Language.constants({"SHINGLE_WHOLE"})
                                 : Language.value(Each.Settings.Tile),
          .Depth = std::to_string(Each.Settings.Depth),
          .Tuning = Language.string(
              Options.BakedTuning ? Options.BakedTuning(Each.Name, Each.match())
                                  : "")};
}

std::string ChainEmitter::suffix(Location At) const {
  return "_" + std::to_string(Text.where(At).second);
}

std::string ChainEmitter::variable(size_t Index) const {
  const Site &Each = Sites[Index];
  const bool Early = Index + 1 < Sites.size() && Sites[Index + 1].At == Each.At;
  return Text.freshName((Early ? "shingle_early" : "shingle_site") +
                        suffix(Each.At));
}

Lines ChainEmitter::listing(const Site &Listed,
                            std::span<const Work> Works) const {
  const Literals Says = literalsOf(Listed);
  Lines Calls =
      Language.call("shingle_list_site",
                    {Says.Name, Says.File, Says.Line, Says.Match, Says.Tile});
  for (const Work &Each : Works)
    for (const auto &[At, Copies, Elsewhere] : Each.Nests) {
      const auto [File, Line] =
          At ? Text.where(At) : std::pair(Elsewhere.File, Elsewhere.Line);
      append(Calls, Language.call(
                        "shingle_list_work",
                        {Text.fileLiteral(File), std::to_string(Line),
                         Language.constants({Copies ? "SHINGLE_COPIES"
                                                    : "SHINGLE_COMPUTES"})}));
    }
  if (Listed.BesideWildcards)
    append(Calls, Language.call("shingle_list_wildcards", {}));
  return Calls;
}

/// Passes \p Holder down a path of calls, and gives its name at the far end.
std::string ChainEmitter::passDown(std::string Holder,
                                   const std::vector<Lending> &Through) {
  for (const Lending &Each : Through) {
    const std::string Borrowed =
        Text.freshName("shingle_site_for_" + Each.Suffix);
    Text.once(fmt::format("lend {}", Each.Call.End),
              [&] { lend(Each, Holder); });
    Text.once(fmt::format("borrow {} {}", Each.Entry, Each.Key),
              [&] { borrow(Each, Borrowed); });
    Holder = Borrowed;
  }
  return Holder;
}

void ChainEmitter::openGuard(const std::string &Site, const Guarded &Each) {
  using enum Guarded::When;
  const std::string Holder = passDown(Site, Each.Through);
  const std::string Test =
      Each.Runs == FirstStrip || Each.Runs == LastStrip
          ? fmt::format("shingle_in_{}_round({}, {})",
                        Each.Runs == FirstStrip ? "first" : "last", Holder,
                        Each.Part)
          : fmt::format(
                "shingle_runs({}, {})", Holder,
                Language.constants({Each.Runs == Head    ? "SHINGLE_HEAD"
                                    : Each.Runs == Calls ? "SHINGLE_MESSAGES"
                                                         : "SHINGLE_TAIL"}));
  Text.once(fmt::format("guard {}", Each.Statements.Begin), [&] {
    Text.above(Each.Statements.Begin, {Language.branchOnFlag(Test).Head});
  });
}

/// The one loop of a site of rounds is described as several.
void ChainEmitter::emitLoops(const std::string &Site, const Work &Each) {
  auto Described = Each.Described.Parts.begin();
  for (size_t I = 0; I < Each.Loops.size(); ++I, ++Described) {
    while (!Described->Loop)
      ++Described;
    const LoopSyntax &Loop = Each.Loops[I];
    const std::string Holder = passDown(Site, Loop.Through);
    Text.once(fmt::format("loop {}", Loop.Own.Begin), [&] {
      if (Loop.Form == LoopSyntax::Kind::Polling)
        emitPolling(Holder, Loop);
      else
        emitStrips(Holder, Loop, Described->Order,
                   suffix(Each.First.Begin) + "_" + std::to_string(I));
    });
  }
}

bool ChainEmitter::isLed() const {
  return std::ranges::any_of(Sites, [](const Site &Each) {
    return !Each.Works.empty() && Each.Works.front().RunBy != Crew::Alone;
  });
}

std::string ChainEmitter::compareInputs(const Work &Each, Lines &Text) {
  // What the threads did before the pragma is in no footprint.
  append(Text, teamBarrier());
  const std::string Team = openTeam(Each.First.Begin, Text);
  for (const auto &[Base, Offset, Width] : Each.Evaluated->Facts.TeamInputs)
    append(Text,
           Language.call("shingle_team_input",
                         {Team, Language.value(Base ? Term(Base) : Term()),
                          Language.value(Offset), Language.value(Width)}));
  append(Text, meet(Team));
  append(Text, teamBarrier());
  return Team;
}

Lines ChainEmitter::inStep(const Work &Each, const Lines &Step) {
  if (Each.RunBy != Crew::Team)
    return Step;
  Lines Text = teamBarrier();
  append(Text, Step);
  append(Text, teamBarrier());
  return Text;
}

Lines ChainEmitter::ifHeld(const Lines &Steps) {
  if (!isLed())
    return Steps;
  const auto [Head, End] =
      Language.branchOn(makeAtom({.Op = {Opcode::Verbatim, handle(0)}}));
  Lines Text = {Head};
  append(Text, Steps, 1);
  Text.push_back(End);
  return Text;
}

void ChainEmitter::emitWork(size_t Index, const Work &Each) {
  const std::string Site = handle(Index), Suffix = suffix(Each.First.Begin);
  const bool Consumes = Sites[Index].Role == Site::Kind::Consumer;
  Lines Opening = openWork(Each);
  const std::string Team =
      Each.RunBy == Crew::Team ? compareInputs(Each, Opening) : "";
  if (!Each.Described.Expected.empty())
    append(Opening,
           ifHeld(expectations(Language, handle(Consumes ? Index + 1 : Index),
                               Each.Described)));
  append(Opening,
         describeTo(Language, Site, Each.Described, Sites[Index].Role, Suffix));
  if (!Team.empty()) {
    const std::string EndOfDescription = Opening.back();
    Opening.pop_back();
    append(Opening, Language.call("shingle_check_team", {Site, Team}), 1);
    Opening.push_back(EndOfDescription);
  }
  Text.above(Each.First.Begin, Opening);
  for (const auto &[Number, At] : Each.PartStarts)
    Text.above(At, inStep(Each, Language.call("shingle_reach",
                                              {Site, std::to_string(Number)})));
  const std::string More = Text.freshName("shingle_round" + Suffix);
  if (Each.Fused)
    openFused(Site, More, *Each.Fused);
  for (const Guarded &Some : Each.Guards)
    openGuard(Site, Some);
  for (const LoopSyntax &Loop : Each.Yielding)
    Text.once(fmt::format("progress {}", Loop.Own.Begin),
              [&] { emitProgress(Loop); });
  for (const Guarded &Some : Each.Guards)
    Text.once(fmt::format("end of guard {}", Some.Statements.Begin), [&] {
      Text.below(Some.Statements.End, Some.Statements.Begin,
                 {Language.branchOnFlag("").End});
    });
  emitLoops(Site, Each);
  if (Each.Fused)
    closeFused(Site, More, *Each.Fused);
  for (const SingleSyntax &Single : Each.Singles)
    Text.once(fmt::format("single {}", Single.Directive.Begin),
              [&] { leaveToMaster(Single); });
  closeWork(Each);
}

void ChainEmitter::emitSite(size_t Index) {
  const Site &Each = Sites[Index];
  retire(Each.Pragma);
  for (const Span &Merged : Each.OtherPragmas)
    retire(Merged);
  for (const Work &Part : Each.Works)
    emitWork(Index, Part);
  if (!Each.SharesCalls)
    for (const CallSyntax &Call : Each.Calls)
      emitCall(passDown(handle(Index), Call.Through), Call);
  if (!Each.FinishAt)
    return;
  const Lines Finish = Language.call("shingle_finish", {handle(Index)});
  Text.below(Each.FinishAt, Each.Start.Begin,
             Each.Works.empty() ? Finish : inStep(Each.Works.front(), Finish));
}

} // namespace shingle::compiler
