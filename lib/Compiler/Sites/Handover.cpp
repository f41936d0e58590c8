/// \file
/// Both halves are regions like any other.
#include "Compiler/Sites/Handover.h"
#include "Compiler/Sites/StripMining.h"

#include <ranges>
#include <utility>

namespace shingle::compiler {
namespace {

/// Whether \p Statement only begins the life of variables, as Fortran does
/// ahead of a procedure's first statement.
bool onlyDeclares(const ir::Node *Statement) {
  return ir::is<ir::Declarations>(Statement) &&
         std::ranges::all_of(Statement->Parts, [](const ir::Node *Step) {
           return ir::is<ir::Declare>(Step) &&
                  !mayHaveSideEffects(ir::get<ir::Declare>(Step).Value);
         });
}

bool fillsMemory(const Work &Built) {
  const auto Moves = [](const Footprint &Each) {
    return Each.Mode == Footprint::Kind::Writes &&
           (Each.Step != 0 ||
            std::ranges::any_of(Each.Within, &GuardCode::Iterates));
  };
  return std::ranges::any_of(Built.Described.Parts, [&](const Part &Each) {
    return Each.Loop && std::ranges::any_of(Each.Footprints, Moves);
  });
}

bool lendsOn(const Work &Built) {
  return std::ranges::any_of(Built.Loops, [](const LoopSyntax &Each) {
    return !Each.Through.empty();
  });
}

} // namespace

std::optional<ExternalFunction> findHandover(const SiteContext &Unit,
                                             const ir::Node *Statement) {
  const auto *Call = ir::as<ir::Call>(withoutConversions(Statement));
  if (!Unit.Others || !Call || !Call->Callee || Call->Callee->Defined ||
      Call->Pointer || (Call->Slot && !Call->Direct) || Call->Promised.Target ||
      Call->Callee->Promise != ir::Purity::None)
    return std::nullopt;
  return Unit.Others(*functionOf(Statement), *Call->Callee);
}

OrRefusal<BuiltWork> buildOrHandOver(SiteContext &Unit, RegionPlan Planned) {
  const auto Callee = Planned.Consumed.Statements.empty() &&
                              Planned.mayInspect() && !Planned.Settings.Writes
                          ? findHandover(Unit, Planned.Looping)
                          : std::nullopt;
  if (!Callee || holdsLoop(Planned.Looping))
    return buildWork(Unit, Planned);
  Planned.HandsTo = withoutConversions(std::exchange(Planned.Looping, nullptr));
  if (!Callee->Loop.Line)
    return Refusal{
        Reason::NoLoop, Planned.HandsTo->At,
        "'" + calleeOf(Planned.HandsTo)->Name +
            "' has no loop that can feed the call: " + Callee->WhyNoLoop,
        "fill the message in a loop of that function itself, which "
        "calls nothing in other files"};
  auto Built = buildWork(Unit, Planned);
  if (Built)
    Built->Made.Nests.insert(Built->Made.Nests.begin(),
                             {0, Callee->LoopCopies, Callee->Loop});
  return Built;
}

OrRefusal<Site> buildServer(SiteContext &Unit, const ir::Function &Function) {
  const ir::Node *Body = Function.body();
  RegionPlan Planned{.Statements =
                         ir::is<ir::Block>(Body) ? Body->Parts : ir::Nodes(),
                     .Serves = true};
  ir::Nodes &Statements = Planned.Statements;
  if (!Statements.empty() && onlyDeclares(Statements.front()) &&
      !Unit.Language.statementSyntax(Statements.front()))
    Statements.erase(Statements.begin());

  for (const ir::Node *Each : std::views::reverse(Statements)) {
    if (!holdsLoop(Each))
      continue;
    Planned.Looping = Each;
    auto Built = buildWork(Unit, Planned);
    // The same statements would be refused with any other loop, or fill the
    // message after it.
    if (!Built)
      return Built.refusal();
    if (!fillsMemory(Built->Made))
      continue;
    if (lendsOn(Built->Made))
      return Refusal{Reason::NoLoop, Each->At,
                     "its loop is in a function that it calls", ""};
    Site Made;
    Made.At = Function.At;
    Made.Serves = 0;
    Made.Works = {std::move(Built->Made)};
    if (const auto Refused = Unit.Language.placeSite(Statements.front(), Made))
      return *Refused;
    return Made;
  }
  return Refusal{Reason::NoLoop, Function.At, "none fills an array", ""};
}

} // namespace shingle::compiler
