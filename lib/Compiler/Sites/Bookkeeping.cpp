/// \file
/// Tells the work from the bookkeeping, and describes the two apart.
#include "Compiler/Sites/Bookkeeping.h"

namespace shingle::compiler {
namespace {

/// Whether \p Made touches only a few elements, or ones that lie a variable
/// distance apart, in a loop with no other inside.
bool onlyGlances(const Access &Made, const Guard &Loop) {
  constexpr int64_t Few = 16;
  if (!Made.Exact || Made.Bulk)
    return false;
  if (const auto Trips = Loop.Value ? Loop.Value->constant() : std::nullopt)
    return *Trips <= Few;
  const Term &Offset = Made.Exact->Offset;
  bool Apart = false;
  if (Offset.nonlinearCounters().empty())
    Offset.coefficient(Loop.Loop).forEachFactor(
        [&](const AtomRef &Factor) { Apart |= !Factor->isSize(); });
  return Apart;
}

const Guard *outermostLoopAround(const Access &Made) {
  const Guard *Found = nullptr;
  for (const Guard *Around = Made.Guards.get(); Around;
       Around = Around->Outer.get())
    Found = Around->Loop ? Around : Found;
  return Found;
}

/// Whether the body of \p Statement is more than a few lines of arithmetic.
bool holdsHeavyBody(const ir::Node *Statement) {
  return ir::contains(Statement, [&](const ir::Node *N) {
    return ir::is<ir::Call, ir::LibraryCall>(N)
               ? !N->Designates
               : ir::is<ir::Loop>(N) && N != Statement;
  });
}

/// Whether a term of \p Loop is seen to be read from the message, so that the
/// runtime would always fall back.
bool dependsOnMessage(const Work &Loop) {
  return std::ranges::any_of(Loop.Described.Checks, [&](const Footprint &Each) {
    return Each.Mode == Footprint::Kind::Depends &&
           namesBuffer(Loop.Evaluated->Found,
                       {.Mode = Access::Kind::Read, .Base = Each.First.Base});
  });
}

} // namespace

MessageUse useOfMessage(SiteContext &Unit, const RegionPlan &Planned) {
  const auto [Refused, Found, Scalars, Facts] = evaluateUncut(Unit, Planned);
  MessageUse Use = Refused ? MessageUse::Works : MessageUse::None;
  const bool MayGlance =
      Planned.mayInspect() && !holdsHeavyBody(Planned.Looping);
  for (const Access &Each : Found.Accesses)
    if (const Guard *Loop = outermostLoopAround(Each);
        Loop && Each.Statement == Found.Statements - 1 &&
        namesBuffer(Found, Each))
      Use = std::max(Use, MayGlance && onlyGlances(Each, *Loop)
                              ? MessageUse::Glances
                              : MessageUse::Works);
  return Use;
}

OrRefusal<BuiltWork> buildPastBookkeeping(SiteContext &Unit,
                                          const RegionPlan &Planned) {
  auto Whole = buildWork(Unit, Planned);
  // Only an evaluation of the whole finds what passes from one part to the
  // other, such as a destructor that an exception would run.
  const std::shared_ptr<const Evaluation> Attempt = Unit.LastAttempt;
  if (Whole || !Attempt || Attempt->Refused || !Planned.mayInspect() ||
      Planned.Settings.Writes || Planned.Looping != Planned.Statements.back() ||
      Planned.Statements.size() < Planned.Consumed.Statements.size() + 2)
    return Whole;

  RegionPlan Before = Planned, Loop = Planned;
  Before.Statements.pop_back();
  Before.Looping = nullptr;
  if (auto First = buildWork(Unit, Before)) {
    Loop.Statements = {Planned.Looping};
    Loop.Earlier = &First->Made.Evaluated->Found;
    if (auto Second = buildWork(Unit, Loop);
        Second && !dependsOnMessage(Second->Made)) {
      First->Needs = Second->Needs;
      First->Later = std::move(Second->Made);
      return First;
    }
  }
  Unit.LastAttempt = Attempt;
  return Whole;
}

} // namespace shingle::compiler
