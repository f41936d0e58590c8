/// \file
/// Both are matters of which counters stand where in a term.
#include "Compiler/Footprints/Subscripts.h"

namespace shingle::compiler {

std::optional<CyclicOffset> splitCycle(const Term &Offset, Counter Loop) {
  const auto Divides = [](const AtomRef &Factor) {
    return Factor->is(Opcode::Remainder) || Factor->is(Opcode::Divide);
  };
  AtomRef Found;
  Offset.forEachFactor([&](const AtomRef &Factor) {
    if (Divides(Factor) && Factor->Operands[0].counters() == std::set{Loop})
      Found = Factor;
  });
  if (!Found)
    return std::nullopt;
  const Term &Dividend = Found->Operands[0], &Period = Found->Operands[1];
  if (!Period.counters().empty() || !Dividend.nonlinearCounters().empty())
    return std::nullopt;
  // A hash is meant to wrap around, and would fail the check that it does not.
  const Term Step = Dividend.coefficient(Loop);
  if (Step != 1 && Step != -1 && !Dividend.assumptions().empty())
    return std::nullopt;

  // Two counters past all others stand for the two results.
  constexpr Counter Quotient = INT32_MAX - 1, Remainder = INT32_MAX;
  const Term Linear = Offset.mapFactors([&](const AtomRef &Factor) -> Term {
    if (!Divides(Factor) || Factor->Operands != Found->Operands ||
        Factor->Op.Unsigned != Found->Op.Unsigned)
      return Factor;
    return Term::counter(Factor->is(Opcode::Divide) ? Quotient : Remainder);
  });
  if (!Linear.nonlinearCounters().empty())
    return std::nullopt;
  const Term First = Dividend.substitute(Loop, 0);
  Cycle Turning{First, Step, Period, Linear.coefficient(Quotient),
                Linear.coefficient(Remainder)};
  Term Rest = Linear.substitute(Quotient, 0)
                  .substitute(Remainder, 0)
                  .withAssumptionsOf(Dividend);
  // The runtime divides signed numbers.
  if (Found->Op.Unsigned && Turning.PerQuotient != 0)
    Rest = Rest.assuming({Dividend, 0, INT64_MAX});
  return CyclicOffset{Rest, Turning};
}

bool accumulates(const Effects &Region, const Access &Made) {
  if (Made.Mode != Access::Kind::Write || !Made.Loop || !Made.Exact ||
      !Region.Loops[*Made.Loop].Nested)
    return false;
  const auto &[Base, Offset, Width] = *Made.Exact;
  const Guard &Strips = *Region.Loops[*Made.Loop].Self;
  const std::set<Counter> Moving = Offset.counters();
  for (const Guard *Around = Strips.Outer.get(); Around;
       Around = Around->Outer.get())
    if (Around->Loop && !Moving.contains(Around->Loop))
      return false;
  return !Moving.contains(Strips.Loop) && Offset.nonlinearCounters().empty() &&
         (Term(Base) + Width).counters().empty();
}

bool repeatsAccumulation(const Effects &Region, const Access &Made) {
  if (!Made.Loop || !Made.Exact || !Region.Loops[*Made.Loop].Nested)
    return false;
  const auto First =
      std::ranges::find_if(Region.Accesses, [&](const Access &Each) {
        return Each.Loop == Made.Loop && Each.Guards == Made.Guards &&
               Each.Exact && Each.Exact->Base->Id == Made.Exact->Base->Id &&
               Each.Exact->Offset == Made.Exact->Offset &&
               Each.Exact->Width == Made.Exact->Width &&
               accumulates(Region, Each);
      });
  return First != Region.Accesses.end() && &*First != &Made;
}

} // namespace shingle::compiler
