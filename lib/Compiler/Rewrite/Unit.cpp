/// \file
/// Hands each function's marked statements to site formation.
#include "Compiler/Rewrite/Unit.h"
#include "Compiler/Exchanges/StreamCallees.h"
#include "Compiler/Sites/Dump.h"

namespace shingle::compiler {

FormedUnit formUnit(const MarkedUnit &Marked, const RewriteOptions &Options,
                    RewriteResult &Result) {
  // The instantiations of a template have its text in common.
  std::map<Location, std::vector<std::vector<MarkedStatement>>> ByText;
  std::set<const Mark *> Placed;
  for (const ir::Function *Function : Marked.Language.module().Functions) {
    const std::vector<MarkedStatement> Found = Marked.StatementsIn(Function);
    for (const MarkedStatement &Each : Found)
      Placed.insert(Each.Pragma);
    if (!Found.empty())
      ByText[Function->body()->At].push_back(Found);
  }
  SiteContext Unit(Marked.Language);
  Unit.Plain = Options.Emit == EmitKind::Plain;
  const auto Ordinary = [&](const std::set<const Mark *> &LeftOut,
                            UnitSites &Into) {
    for (const std::vector<FunctionSites> &Instances : Into)
      for (const Chain &Sites : Instances.front().Chains)
        for (const Site &Each : Sites)
          Unit.Names.emplace(Each.At, Each.Name);
    Unit.Claims.clear();
    std::map<Location, std::vector<FunctionSites>> Formed;
    for (const auto &[At, Instances] : ByText)
      for (std::vector<MarkedStatement> Kept : Instances) {
        std::erase_if(Kept, [&](const MarkedStatement &Each) {
          return LeftOut.contains(Each.Pragma);
        });
        if (!Kept.empty())
          Formed[At].push_back(formSites(Unit, Kept));
      }
    for (const Mark &Each : Marked.Marks)
      if (!Placed.contains(&Each))
        Formed[Each.At] = {{.Verdicts = {Marked.Unplaced(Each)}}};
    Into.clear();
    for (auto &[At, Instances] : Formed)
      Into.push_back(std::move(Instances));
    std::set<Location> Claimed;
    for (const auto &[At, Owner] : Unit.Claims)
      Claimed.insert(At);
    return Claimed;
  };

  FormedUnit Made;
  if (Marked.Exchanges && Options.Emit == EmitKind::Runtime) {
    if (Options.Others)
      Unit.Others = otherFilesOf(*Marked.Exchanges, *Options.Others);
    ExchangeRequest Asked{
        *Marked.Exchanges, Options.Others, Options.Wanted, {}, Ordinary};
    for (const auto &[At, Instances] : ByText)
      if (Instances.size() == 1)
        std::ranges::copy(Instances.front(), std::back_inserter(Asked.Marked));
    Made.Exchanges = formAllSites(Asked, Made.Streams);
  } else {
    Ordinary({}, Made.Streams);
  }

  Result.Needs = Made.Exchanges.Needs;
  Result.HasKernels =
      !Made.Exchanges.Sites.empty() || !Made.Exchanges.Kernels.empty();
  if (Options.Dump) {
    for (const std::vector<FunctionSites> &Instances : Made.Streams)
      for (const FunctionSites &Each : Instances)
        Result.Dump += dump(Each, *Options.Dump, Marked.Language);
    Result.Dump += dump(Made.Exchanges, *Options.Dump, Marked.Language);
  }
  return Made;
}

std::vector<Candidate> findCandidates(const MarkedUnit &Marked) {
  std::set<const ir::Node *> Statements;
  for (const ir::Function *Function : Marked.Language.module().Functions)
    for (const MarkedStatement &Each : Marked.StatementsIn(Function))
      Statements.insert(Each.Statement);
  return findCandidates(Marked.Language, Statements);
}

void withdraw(const Chain &Sites, const Refusal &Why,
              std::vector<Verdict> &Verdicts) {
  for (Verdict &Each : Verdicts)
    if (std::ranges::any_of(Sites, [&](const Site &Lost) {
          return Lost.At == Each.At ||
                 std::ranges::count(Lost.OtherPragmas, Each.At, &Span::Begin);
        }))
      Each = {Each.At, "", Why, Each.Subject, Each.Matched};
}

TakenCalls takenCalls(const UnitSites &Rewritten) {
  TakenCalls Taken;
  for (const std::vector<FunctionSites> &Instances : Rewritten)
    for (const Chain &Sites : Instances.front().Chains)
      for (const Site &Each : Sites)
        for (const CallSyntax &Call : Each.Calls) {
          Taken.Names.insert(Call.Name.Begin);
          Taken.ReceivesMatch |= Each.isMatched() && !Call.Op->isCollective() &&
                                 Call.Op->receiveBuffer();
        }
  return Taken;
}

} // namespace shingle::compiler
