/// \file
/// The gap between the two sides of the test shrinks by a fixed step, so the
/// count is the first gap over that step, rounded up.
#include "Compiler/Terms/TripCount.h"

namespace shingle::compiler {

std::optional<Term> tripCount(const Atom &Comparison, Counter Loop,
                              bool EndsEarly, const Term &Reached) {
  if (!Comparison.isComparison() || Comparison.is(Opcode::Equal))
    return std::nullopt;
  const bool Unsigned = Comparison.Op.Unsigned,
             Descends = Comparison.is(Opcode::Greater) ||
                        Comparison.is(Opcode::GreaterEqual),
             Inclusive = Comparison.is(Opcode::LessEqual) ||
                         Comparison.is(Opcode::GreaterEqual),
             UntilEqual = Comparison.is(Opcode::NotEqual);
  const Term &Left = Comparison.Operands[0], &Right = Comparison.Operands[1];
  Term Gap = Descends ? Left - Right : Right - Left;
  if (Gap.nonlinearCounters().contains(Loop))
    return std::nullopt;
  if (UntilEqual && Gap.coefficient(Loop) == 1)
    Gap = Gap * -1;
  const Term Step = Gap.coefficient(Loop) * -1;
  Term Distance = Gap.substitute(Loop, 0) + (Inclusive ? 1 : 0);
  if (Step.constant().value_or(1) <= 0 || (UntilEqual && Step != 1))
    return std::nullopt;

  // What the test assumes must hold in its last, failing evaluation too.
  const auto Count = [&](const Term &Length) -> Term {
    if (Step == 1)
      return Length;
    return makeAtom({.Op = {Opcode::Trips},
                     .Operands = {Length, Step},
                     .ValueType = Atom::Type::Wide,
                     .NonNegative = true});
  };
  Distance = keepingLoads(Distance, Left, Right);
  if (!Step.constant())
    Distance = Distance.assuming({Reached * (Step - 1) + 1, 1, INT64_MAX});
  // A counter that may wrap comes round to a `!=` bound from the other side.
  const bool MayWrap = EndsEarly || !Gap.assumptions().empty();
  if (UntilEqual && Distance.constant().value_or(0) < 0)
    return std::nullopt;
  if (UntilEqual && MayWrap &&
      (!Distance.isNonNegative() || Distance.mayBeHuge()))
    Distance = Distance.assuming({Distance, 0, INT64_MAX});
  // The count takes unsigned values for signed ones. A bound that the counter
  // goes all the way to is small, or the loop would never end.
  for (const Term &Side : {Left, Right}) {
    const Term First = Side.substitute(Loop, 0);
    const bool GoneTo = !EndsEarly && !Side.counters().contains(Loop) &&
                        Descends == (Side == Left);
    if (Unsigned && !UntilEqual &&
        (First.isNonNegative() ? First.mayBeHuge() && !GoneTo
                               : !GoneTo || !First.atom()))
      Distance = Distance.assuming({First, 0, INT64_MAX});
  }
  if (!Gap.assumptions().empty())
    Distance = Distance.withAssumptionsOf(
        Gap.substitute(Loop, maximum(Count(Distance), 0)));
  return Count(Distance);
}

} // namespace shingle::compiler
