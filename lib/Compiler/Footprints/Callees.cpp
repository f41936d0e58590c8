/// \file
/// An argument or a test that is not safe to evaluate is left out, which only
/// makes the call count for more.
#include "Compiler/Footprints/Callees.h"

namespace shingle::compiler {
namespace {

/// Whether \p Value has an atom that may trap, and that passes \p Test.
bool trapsIn(const Term &Value, bool (*Test)(const Term &Operand)) {
  bool Found = false;
  Value.forEachAtom([&](const AtomRef &Each) {
    Found |= Each->MayTrap && std::ranges::any_of(Each->Operands, Test);
  });
  return Found;
}

/// Adds to \p Within the tests that make \p Terms safe, if no stale value can
/// make them unsafe all the same.
bool admitUnchecked(const std::vector<Term> &Terms, const GuardRef &Guards,
                    FootprintBuilder &Builder, std::vector<GuardCode> &Within) {
  if (std::ranges::any_of(Terms, [](const Term &Each) {
        return trapsIn(Each, [](const Term &In) { return In.readsMemory(); });
      }))
    return false;
  const auto Tests = Builder.admit(Terms, Guards);
  if (!Tests ||
      std::ranges::any_of(*Tests, &Term::readsMemory, &GuardCode::Value))
    return false;
  for (const GuardCode &Each : *Tests)
    if (std::ranges::count(Within, Each) == 0)
      Within.push_back(Each);
  return true;
}

/// Adds the conditions under which a call is made, so that one which is
/// switched off costs nothing.
void addConditions(const GuardRef &Guards, FootprintBuilder &Builder,
                   std::vector<GuardCode> &Within) {
  for (const Guard *Around = Guards.get(); Around; Around = Around->Outer.get())
    if (!Around->Loop && Around->Value && Around->Value->counters().empty() &&
        std::ranges::count(Within, GuardCode{*Around->Value}) == 0 &&
        admitUnchecked({*Around->Value}, Around->Outer, Builder, Within))
      Within.push_back({*Around->Value});
}

} // namespace

std::optional<Refusal> nameCallees(const Effects &Region,
                                   FootprintBuilder &Builder,
                                   Description &Into) {
  if (Region.HandsTo)
    Into.HandsTo = {calleeOf(Region.HandsTo)};
  for (const ExternalCall &Call : Region.External) {
    NamedCallee Named{Call.Callee, {}, Call.Arguments};
    addConditions(Call.Guards, Builder, Named.Within);
    for (auto &[Value, Base, SlotBytes, Needed] : Named.Arguments) {
      if (Value && !admitUnchecked({*Value, Base ? Term(Base) : Term()},
                                   Call.Guards, Builder, Named.Within))
        Value.reset();
      if (Needed && !Value)
        return Refusal{Reason::UnknownCallee, Call.At,
                       "'" + Call.Callee->Name +
                           "' may write any memory, as a pointer that it gets "
                           "is not safe to evaluate in advance",
                       "compute it into a variable above the pragma"};
    }
    Into.Inspected.push_back(std::move(Named));
  }
  return std::nullopt;
}

} // namespace shingle::compiler
