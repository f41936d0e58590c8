/// \file
/// Judges the order of each loop by itself.
#include "Compiler/Dependences/Dependences.h"
#include "Compiler/Dependences/Legality.h"
#include "Compiler/Dependences/Reductions.h"
#include "Compiler/Effects/Teams.h"

namespace shingle::compiler {
namespace {

bool declares(const ir::Node *Loop, const ir::Symbol *Variable) {
  return contains(Loop, [&](const ir::Node *N) {
    return ir::is<ir::Declare>(N) && ir::get<ir::Declare>(N).Named == Variable;
  });
}

LoopOrder findOrder(const ir::Node *Loop, const LoopUses &Uses,
                    const LoopEffects &Effects, bool AnyOrder) {
  const SlotUse &Body = Uses.Body;
  LoopOrder Order;
  bool Carries = false, Counts = false;
  const ir::Symbol *Sum = nullptr;
  for (const SlotId Id : Body.LiveOut) {
    const ir::Symbol *Variable = Id.Variable;
    if (Variable && Variable == Uses.Counter) {
      Order.LastPrivate |= !declares(Loop, Variable);
      continue;
    }
    if (Variable && !Body.InCallees.contains(Id) &&
        !Body.PointedAt.contains(Id) && isExactReduction(Loop, Variable))
      continue;
    Carries |= Body.carries(Id) || Body.ConditionallySet.contains(Id);
    Counts |= Body.carries(Id) && Body.Inductions.contains(Id);
    if (!Sum && Variable && Body.carries(Id) &&
        Variable->Ty->is(ir::TypeKind::Real))
      Sum = Variable;
    Order.LastPrivate = true;
  }
  const bool Counted = Uses.Counter && !Uses.Breaks;
  Order.Reorderable = Counted && !Carries && !Body.Ordered && !Body.KeepsOrder;
  // A shared loop promises independent iterations, unless it takes care of
  // their dependences itself.
  const bool Promised = Effects.Threaded && !Effects.Nested && !Carries &&
                        !Body.Synchronises && !Uses.Threads.Fixed &&
                        !Uses.Threads.MayBeAlone;
  Order.Independent = Counted && !Counts && (AnyOrder || Promised);
  if (Counted && !Counts && !Order.Independent)
    Order.TiedBy = Sum;
  return Order;
}

} // namespace

OrRefusal<std::vector<LoopOrder>> findDependences(const Region &Code,
                                                  const Evaluation &Evaluated) {
  const std::vector<StripLoop> &Loops = Code.Strips.Loops;
  const ScalarUses &Scalars = Evaluated.Scalars;
  assert(Scalars.Loops.size() == Loops.size());
  std::vector<LoopOrder> Orders(Loops.size());
  for (size_t I = 0; I < Loops.size(); ++I) {
    if (!Scalars.Loops[I].Complete)
      continue;
    if (const auto Refused = checkThreads(Loops[I], Scalars.Loops[I]))
      return *Refused;
    if (const auto Refused = isShared(Loops[I])
                                 ? checkSharedLoop(Loops[I], Scalars.Loops[I],
                                                   Code.Settings.AnyOrder)
                                 : std::nullopt)
      return *Refused;
    Orders[I] = findOrder(Loops[I].Loop, Scalars.Loops[I],
                          Evaluated.Found.Loops[I], Code.Settings.AnyOrder);
  }
  if (const auto Refused = Scalars.BlockComplete
                               ? checkFusion(Loops, Scalars, Orders)
                               : std::nullopt)
    return *Refused;
  if (Evaluated.Refused)
    return *Evaluated.Refused;
  return Orders;
}

} // namespace shingle::compiler
