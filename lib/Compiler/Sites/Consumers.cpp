/// \file
/// A plan grows a loop at a time, and shrinks a statement at a time.
#include "Compiler/Sites/Consumers.h"
#include "Compiler/Sites/Bookkeeping.h"
#include "Compiler/Sites/CallSearch.h"
#include "Compiler/Sites/Missing.h"

namespace shingle::compiler {

RegionPlan planConsumer(SiteContext &Unit, const Marks &Marked,
                        const Clauses &Settings, const CallGroup &Group) {
  // How many loops it may pass on its way to one that needs the message.
  constexpr size_t MaxPassed = 8;
  RegionPlan First{.Settings = Settings,
                   .Statements = Group.Statements,
                   .Consumed = Group,
                   .InParts = true};
  First.Looping = Marked.extendToLoop(First.Statements);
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
