/// \file
/// A plan grows a loop at a time, and shrinks a statement at a time.
#include "Compiler/Sites/Consumers.h"
#include "Compiler/Sites/Bookkeeping.h"
#include "Compiler/Sites/CallSearch.h"
#include "Compiler/Sites/Missing.h"
#include "Compiler/Sites/StripMining.h"

namespace shingle::compiler {
namespace {

/// The first switch or algorithm that uses the message, ahead of any loop in
/// plain sight. \p Plain reaches up to that loop.
std::optional<RegionPlan> planHiddenLoop(SiteContext &Unit,
                                         const RegionPlan &Plain) {
  // Whole messages may do better as an exchange site.
  if (protocolOf(Plain.Consumed, Plain.Settings) == Protocol::Ordinary ||
      (Plain.Looping && (Plain.Settings.Writes || Plain.Settings.AnyOrder)))
    return std::nullopt;
  RegionPlan Tried = Plain;
  Tried.Statements = Plain.Consumed.Statements;
  std::optional<RegionPlan> Fallback;
  for (size_t I = Tried.Statements.size();
       I < Plain.Statements.size() && Plain.Statements[I] != Plain.Looping;
       ++I) {
    Tried.Statements.push_back(Tried.Looping = Plain.Statements[I]);
    if (!mayHideLoop(Tried.Looping))
      continue;
    const auto Built = buildWork(Unit, Tried);
    if (Built && Built->Needs)
      return Tried;
    // With no other loop, it is this one that the verdict should speak of. A
    // whole message, or the end of a match, needs none.
    if (!Fallback && !Plain.Looping && !Plain.Settings.Whole &&
        Plain.Settings.Match.empty())
      Fallback = Tried;
  }
  return Fallback;
}

} // namespace

/// Extends \p Planned to a product that needs the message, if that comes before
/// any loop that does. Where no loop follows, the verdict should speak of the
/// first product.
static std::optional<RegionPlan>
planPanels(SiteContext &Unit, const Marks &Marked, RegionPlan Planned) {
  if (!Planned.Settings.AnyOrder)
    return std::nullopt;
  std::optional<RegionPlan> Fallback;
  for (const ir::Node *Next : followers(Planned.Statements.back())) {
    const bool IsProduct = !findPanelProducts(Next).empty();
    if (callsMpi(Next) ||
        (Marked.anyIn(Next) && !(IsProduct && Marked.on(Next))))
      break;
    if (holdsLoop(Next))
      return std::nullopt;
    Planned.Statements.push_back(Next);
    Planned.Looping = Next;
    if (!IsProduct)
      continue;
    if (const auto Built = buildWork(Unit, Planned);
        Marked.on(Next) || (Built && Built->Needs))
      return Planned;
    // A whole message, or the end of a match, needs no loop.
    if (!Fallback && !Planned.Settings.Whole &&
        protocolOf(Planned.Consumed, Planned.Settings) == Protocol::Collective)
      Fallback = Planned;
  }
  return Fallback;
}

RegionPlan planConsumer(SiteContext &Unit, const Marks &Marked,
                        const Clauses &Settings, const CallGroup &Group) {
  // How many loops it may pass on its way to one that needs the message.
  constexpr size_t MaxPassed = 8;
  RegionPlan First{.Settings = Settings,
                   .Statements = Group.Statements,
                   .Consumed = Group,
                   .InParts = true};
  if (auto Product = planPanels(Unit, Marked, First))
    return std::move(*Product);
  First.Looping = Marked.extendToLoop(First.Statements);
  if (const auto Hidden = planHiddenLoop(Unit, First))
    return *Hidden;
  // Clauses are promises about the first loop alone.
  if (!First.Looping || Settings.Writes || Settings.AnyOrder)
    return First;
  RegionPlan Tried = First;
  std::optional<RegionPlan> Glancing;
  for (size_t Passed = 0; Passed <= MaxPassed && Tried.Looping; ++Passed) {
    RegionPlan Next = Tried;
    Next.Looping = Marked.on(Tried.Looping)
                       ? nullptr
                       : Marked.extendToLoop(Next.Statements);
    if (Passed == 0 && !Next.Looping)
      break;
    const MessageUse Use = useOfMessage(Unit, Tried);
    // A loop that is passed over need not be fit to cut.
    if (Use != MessageUse::None || !Tried.mayInspect()) {
      const bool Fits = static_cast<bool>(buildPastBookkeeping(Unit, Tried));
      if (Fits && Use == MessageUse::Works)
        return Tried;
      if (!Fits && Use != MessageUse::Glances)
        break;
      if (Fits && Use == MessageUse::Glances && !Glancing)
        Glancing = Tried;
    }
    Tried = std::move(Next);
  }
  return Glancing.value_or(First);
}

OrRefusal<BuiltWork> buildConsumer(SiteContext &Unit, const Marks &Marked,
                                   RegionPlan &Planned, bool Whole) {
  const size_t Calls = Planned.Consumed.Statements.size(),
               Least = Planned.Looping ? Planned.Statements.size() : Calls + 1;
  if (Planned.Statements.size() < Least || (!Planned.Looping && !Whole))
    return noLoopAfter(Planned.Consumed.Statements.back());
  for (const ir::Node *Next :
       Whole &&Planned.Looping ? followers(Planned.Looping) : ir::Nodes()) {
    if (callsMpi(Next) || Marked.anyIn(Next) ||
        Planned.Statements.size() >= Least + MaxMoved)
      break;
    Planned.Statements.push_back(Next);
  }
  for (;; Planned.Statements.pop_back()) {
    auto Built = buildPastBookkeeping(Unit, Planned);
    if (Built || Planned.Statements.size() == Least)
      return Built;
  }
}

} // namespace shingle::compiler
