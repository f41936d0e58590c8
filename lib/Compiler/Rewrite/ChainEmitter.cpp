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
      "SHINGLE_PRODUCER", "SHINGLE_CONSUMER", "SHINGLE_AGGREGATOR"};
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

void ChainEmitter::emitWork(size_t Index, const Work &Each) {
  const std::string Site = handle(Index), Suffix = suffix(Each.First.Begin);
  const bool Consumes = Sites[Index].Role == Site::Kind::Consumer;
  Lines Opening = openWork(Each);
  if (!Each.Described.Expected.empty())
    append(Opening, expectations(Language, handle(Consumes ? Index + 1 : Index),
                                 Each.Described));
  append(Opening,
         describeTo(Language, Site, Each.Described, Sites[Index].Role, Suffix));
  Text.above(Each.First.Begin, Opening);
  for (const auto &[Number, At] : Each.PartStarts)
    Text.above(At,
               Language.call("shingle_reach", {Site, std::to_string(Number)}));
  if (Each.FusedBlock)
    emitRounds(Site, Text.freshName("shingle_round" + Suffix),
               *Each.FusedBlock);

  size_t Next = 0;
  for (const Part &Described : Each.Described.Parts) {
    if (!Described.Loop)
      continue;
    const LoopSyntax &Loop = Each.Loops[Next];
    const std::string Holder = passDown(Site, Loop.Through),
                      StepSuffix = Suffix + "_" + std::to_string(Next++);
    Text.once(fmt::format("loop {}", Loop.Own.Begin), [&] {
      if (Loop.Form == LoopSyntax::Kind::Polling)
        emitPolling(Holder, Loop);
      else
        emitStrips(Holder, Loop, Described.Order, StepSuffix);
    });
  }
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
  if (Each.FinishAt)
    Text.below(Each.FinishAt, Each.Start.Begin,
               Language.call("shingle_finish", {handle(Index)}));
}

} // namespace shingle::compiler
