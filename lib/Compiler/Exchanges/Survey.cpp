/// \file
/// A search of the call graph, by way of inspectors that are never emitted.
#include "Survey.h"

#include "StoresByData.h"

#include <utility>

namespace shingle::compiler {
namespace {

void addFlags(Reach &Into, const auto &From) {
  Into.Communicates |= From.Communicates;
  Into.Waits |= From.Waits;
  Into.Receives |= From.Receives;
  Into.Starts |= From.Starts;
  Into.Posts |= From.Posts;
  Into.Completes |= From.Completes;
  Into.Collective |= From.Collective;
}

} // namespace

std::vector<const ir::Function *>
CodeSurvey::findHere(const CallTarget &Called) {
  if (!ByKey) {
    ByKey.emplace();
    for (const ir::Function *Each : Language.general().module().Functions)
      for (const std::string &Key : {Each->Id, Language.signatureOf(*Each)})
        if (!Key.empty() && Each->Defined && !Each->Variadic &&
            !Each->Replaceable)
          ByKey->emplace(Key, Each);
  }
  std::vector<const ir::Function *> Found;
  const auto [Begin, End] =
      ByKey->equal_range(Called.Id.empty() ? Called.Signature : Called.Id);
  for (auto Each = Begin; Each != End; ++Each)
    Found.push_back(Each->second);
  return Found;
}

std::vector<const FunctionOutline *>
CodeSurvey::findElsewhere(const CallTarget &Called) {
  // A folder may hold several programs, with functions of the same names.
  if (!Others || (!Called.Id.empty() && !findHere(Called).empty()))
    return {};
  return Others->find(Called);
}

Finding CodeSurvey::storeByDataIn(const ir::Node *Code) const {
  const ir::Node *Store = findStoreByData(Code);
  if (!Store)
    return {};
  const FilePosition Place =
      Language.general().module().sources().resolve(Store->At);
  return {Place.File, Place.Line};
}

Reach CodeSurvey::close(const Conduct &Own) {
  Reach All;
  std::set<size_t> Routines;
  std::set<CallTarget> Seen, Sure;
  const std::function<void(const CallTarget &, bool)> Follow =
      [&](const CallTarget &Called, bool IsSure) {
        if (!(IsSure ? Sure : Seen).insert(Called).second)
          return;
        const auto Here = findHere(Called);
        const auto Elsewhere = findElsewhere(Called);
        if (!IsSure)
          All.Calls.push_back(Called);
        else if (Here.empty() && Elsewhere.empty() && !All.Missing)
          All.Missing = Called;
        All.Targets.insert(Here.begin(), Here.end());
        for (const FunctionOutline *Each : Elsewhere) {
          All.Elsewhere.insert(Each);
          addFlags(All, *Each);
          if (IsSure && Elsewhere.size() + Here.size() > 1)
            continue;
          if (IsSure && !All.Obstacle)
            All.Obstacle = Each->Obstacle;
          for (const CallTarget &Next : IsSure ? Each->SureCalls : Each->Calls)
            Follow(Next, IsSure);
        }
      };
  const auto Add = [&](const Conduct &Part) {
    addFlags(All, Part);
    std::ranges::copy(Part.MpiCalls, std::back_inserter(All.MpiCalls));
    for (const CallTarget &Each : Part.Calls)
      Follow(Each, /*IsSure=*/false);
  };
  All.Obstacle = Own.Obstacle;
  All.SureCalls = Own.SureCalls;
  Add(Own);
  for (const CallTarget &Each : Own.SureCalls)
    Follow(Each, /*IsSure=*/true);
  for (bool Grew = true; std::exchange(Grew, false);) {
    std::set<size_t> Roots = Own.Callees;
    for (const ir::Function *Each : All.Targets)
      Roots.insert(Plain.routineOf(Each));
    for (const size_t Each : Plain.closureOf(Roots))
      if (Routines.insert(Each).second) {
        Add(Plain[Each].Does);
        Grew = true;
      }
  }
  return All;
}

Reach CodeSurvey::reachOf(const ir::Nodes &Statements) {
  return close(Plain.conductOf(Statements));
}

Reach CodeSurvey::reachOf(const ir::Function *Defined) {
  return close(Plain[Plain.routineOf(Defined)].Does);
}

} // namespace shingle::compiler
