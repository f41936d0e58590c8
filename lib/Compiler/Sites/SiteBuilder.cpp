/// \file
/// Asks the front end for the text of the site's start and of each call.
#include "Compiler/Sites/SiteBuilder.h"
#include "Compiler/Sites/CallSearch.h"
#include "Compiler/Sites/Threads.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace shingle::compiler {

OrRefusal<Site> buildSite(FrontEnd &Language, Site::Kind Role,
                          const Mark &Pragma, const ir::Node *Start,
                          const CallGroup &Group, const Work *Consuming) {
  Site Made;
  Made.Role = Role;
  Made.Speaks = protocolOf(Group, Pragma.Settings);
  Made.Name = Pragma.Settings.Name;
  Made.Pragma = Pragma.Text;
  Made.At = Pragma.At;
  Made.Settings = Pragma.Settings;
  Made.BesideWildcards = Language.module().Facts.Wildcards;
  if (const auto Refused = Language.placeSite(
          Group.Posted.empty() ? Start : Group.Posted.front(), Made))
    return *Refused;
  // Within a directive, planThreads() has judged a stream's work. Its variable
  // must not move out, and whole messages are left to exchange sites.
  if (const auto Refused = Made.Speaks == Protocol::Ordinary ||
                                   (Made.HoistTo && !Made.isMatched())
                               ? checkOutsideDirectives("site", Start)
                               : std::nullopt)
    return *Refused;

  const std::vector<SiteCall> First = findSiteCalls(Group.Statements.front());
  for (size_t I = 1; I < First.size(); ++I)
    Made.CallsInARow += First[I].Op->Kind == First[0].Op->Kind &&
                        First[I].Op->Kind != mpi::Family::Exchange &&
                        First[I].Op->isBlocking() &&
                        !First[I].Through.empty() && First[I].Branches.empty();
  std::vector<SiteCall> Calls = CallGroup{Group.Posted}.calls();
  std::ranges::move(Group.calls(), std::back_inserter(Calls));
  for (const SiteCall &Call : Calls) {
    const bool OfRequest =
        Made.isMatched() && !Call.Op->isBlocking() && !Call.Op->isCollective();
    auto Syntax = Language.callSyntax(
        Call, {.Leading = Group.Leading,
               .StatusIsUnread =
                   Consuming &&
                   Consuming->Evaluated->Facts.UnreadStatus.contains(Call.Call),
               .StartsMatched = OfRequest && Call.Op->isStart()});
    if (!Syntax)
      return Syntax.refusal();
    Syntax->OfMatchedRequest = OfRequest;
    Made.Calls.push_back(std::move(*Syntax));
    if (OfRequest && !Group.AsBlocking)
      return Refusal{Reason::OtherMpiCall, Call.Call->At,
                     "'" + std::string(Call.Op->Name) +
                         "' speaks only to unmarked calls here",
                     "use the blocking call, or drop 'match' at both ends"};
  }
  return Made;
}

void attachWork(Site &Made, Work Beside) {
  std::vector<std::vector<Lending> *> Ways;
  Ways.reserve(Made.Calls.size() + Beside.Loops.size() + Beside.Guards.size());
  for (CallSyntax &Each : Made.Calls)
    Ways.push_back(&Each.Through);
  for (LoopSyntax &Each : Beside.Loops)
    Ways.push_back(&Each.Through);
  std::set<Location> Shared;
  for (Guarded &Each : Beside.Guards) {
    Ways.push_back(&Each.Through);
    for (const Lending &Step : Each.Through)
      Shared.insert(Step.Call.End);
  }
  // A call lends the site once. The name says all that its callee is edited
  // for: first the calls, and then the loop.
  for (const Location Call : Shared) {
    std::vector<Lending *> Steps;
    std::set<std::string> Suffixes;
    for (std::vector<Lending> *Way : Ways)
      for (Lending &Step : *Way)
        if (Step.Call.End == Call) {
          Steps.push_back(&Step);
          Suffixes.insert(Step.Suffix);
        }
    const std::string Joined = fmt::to_string(fmt::join(Suffixes, "_"));
    for (Lending *Step : Steps) {
      Step->Key.replace(Step->Key.size() - Step->Suffix.size(),
                        std::string::npos, Joined);
      Step->Suffix = Joined;
    }
  }
  Made.Works = {std::move(Beside)};
}

} // namespace shingle::compiler
