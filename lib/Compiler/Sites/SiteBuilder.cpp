/// \file
/// Asks the front end for the text of the site's start and of each call.
#include "Compiler/Sites/SiteBuilder.h"
#include "Compiler/Sites/CallSearch.h"
#include "Compiler/Sites/Threads.h"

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
  if (const auto Refused = Language.placeSite(Start, Made))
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
                        !First[I].Through.empty() && First[I].Branches.empty();
  for (const SiteCall &Call : Group.calls()) {
    auto Syntax = Language.callSyntax(
        Call,
        {.Leading = Group.Leading,
         .StatusIsUnread =
             Consuming &&
             Consuming->Evaluated->Facts.UnreadStatus.contains(Call.Call)});
    if (!Syntax)
      return Syntax.refusal();
    Made.Calls.push_back(std::move(*Syntax));
    if (Made.isMatched() && !Call.Op->isBlocking())
      return Refusal{Reason::OtherMpiCall, Call.Call->At,
                     "'" + std::string(Call.Op->Name) +
                         "' speaks only to unmarked calls",
                     "use the blocking call, or drop 'match' at both ends"};
  }
  return Made;
}

} // namespace shingle::compiler
