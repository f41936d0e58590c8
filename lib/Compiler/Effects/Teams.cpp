/// \file
/// Looks at the directives between a region's statements and its loops and
/// calls.
#include "Compiler/Effects/Teams.h"

namespace shingle::compiler {
namespace {

/// Whole point-to-point messages in a team are left to exchange sites, which
/// need not cut the loop in order.
bool canBeLed(const Region &Code, const SiteCall &Call) {
  return !Code.Aggregates && callerOf(Code, Call) &&
         (Call.Op->isCollective() ||
          (Call.Op->isBlocking() && !Code.Settings.Match.empty()));
}

} // namespace

ir::Nodes directivesTo(const Region &Code, const CallChain &Through,
                       const ir::Node *N) {
  ir::Nodes Steps = Through, Found;
  Steps.push_back(N);
  for (size_t I = 0; I < Steps.size(); ++I) {
    const ir::Nodes Path = pathTo(Steps[I]);
    std::copy_if(I == 0 ? std::ranges::find_first_of(Path, Code.Statements)
                        : Path.begin(),
                 Path.end(), std::back_inserter(Found),
                 [&](const ir::Node *Each) {
                   return Each != N && ir::is<ir::Directive>(Each);
                 });
  }
  return Found;
}

const ir::Node *callerOf(const Region &Code, const SiteCall &Call) {
  const ir::Nodes Around = directivesTo(Code, Call.Through, Call.Call);
  if (Around.size() != 1)
    return nullptr;
  const auto &Only = ir::get<ir::Directive>(Around.front());
  const bool IsPlain = std::ranges::all_of(Only.Clauses, [](const auto *Each) {
    const auto *Clause = ir::as<ir::Clause>(Each);
    return Clause && Clause->Kind == ir::ClauseKind::Harmless;
  });
  return IsPlain && (Only.Kind == ir::DirectiveKind::Master ||
                     Only.Kind == ir::DirectiveKind::Single)
             ? Around.front()
             : nullptr;
}

bool isShared(const StripLoop &Strips) {
  const auto *Above = ir::as<ir::Directive>(Strips.Whole);
  return Above && Above->Kind == ir::DirectiveKind::Worksharing;
}

bool sharesLoop(const Region &Code) {
  return std::ranges::any_of(Code.Strips.Loops, isShared);
}

Crew crewOf(const Region &Code) {
  for (const auto *Calls : {&Code.Consumed, &Code.Produced})
    for (const SiteCall &Each : *Calls)
      if (!canBeLed(Code, Each))
        return Crew::Alone;
  if (Code.Consumed.empty() && Code.Produced.empty())
    return Crew::Alone;
  const auto IsOfTheTeam = [&](const StripLoop &Each) {
    return isShared(Each) &&
           directivesTo(Code, Each.Through, Each.Whole).empty();
  };
  return std::ranges::any_of(Code.Strips.Loops, IsOfTheTeam) ? Crew::Team
                                                             : Crew::Master;
}

} // namespace shingle::compiler
