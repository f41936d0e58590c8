/// \file
/// Each loop around an access becomes a step, a stride, or, where a table or a
/// triangle makes the address nonlinear, a small loop of the description. A
/// term that may trap brings along the tests under which the program itself
/// evaluates it.
#include "Compiler/Footprints/Footprints.h"
#include "Compiler/Footprints/Coalescing.h"
#include "Compiler/Footprints/Subscripts.h"
#include "Support/Scoped.h"

#include <algorithm>
#include <utility>

namespace shingle::compiler {
namespace {

/// Writes each `a % b` as `a - a / b * b`, which makes a subscript linear again
/// if it was only taken apart into a row and a column.
Term withoutRemainders(const Term &Offset) {
  return Offset.mapFactors([](const AtomRef &Factor) -> Term {
    if (!Factor->is(Opcode::Remainder) || Term(Factor).counters().empty())
      return Factor;
    Atom Quotient = *Factor;
    Quotient.Op.Code = Opcode::Divide;
    return Factor->Operands[0] - Factor->Operands[1] * makeAtom(Quotient);
  });
}

/// A guard's count or condition. An iteration passes the test of an early
/// exit only if the first one did, so that one answers for all.
std::optional<Term> valueOf(const Guard &Around) {
  return Around.Value && Around.Ends ? Around.Value->substitute(Around.Ends, 0)
                                     : Around.Value;
}

/// The bound of a loop that ends early may be far beyond what it runs. A
/// description does not run through more than this, and is then in doubt.
constexpr int64_t MaxUncertainTrips = 1 << 24;

} // namespace

/// The guards around one access, and what the description does with each.
struct FootprintBuilder::Plan {
  struct Entry {
    const Guard *Source;
    bool Required = false, Tested = false, Enumerated = false;
    /// The outer loop ahead of which it is tested too, if any.
    size_t AheadOf = SIZE_MAX;
  };

  explicit Plan(const GuardRef &Guards) {
    for (const Guard *Next = Guards.get(); Next; Next = Next->Outer.get())
      Entries.insert(Entries.begin(), {Next});
  }

  /// The number of entries down to \p Inner, if it is among them or null.
  std::optional<size_t> depthOf(const Guard *Inner) const {
    const auto Found = std::ranges::find(Entries, Inner, &Entry::Source);
    if (Found == Entries.end())
      return Inner ? std::nullopt : std::optional<size_t>(0);
    return Found - Entries.begin() + 1;
  }

  /// Whether the tests down to \p Depth can be made by the time of Deepest.
  /// Those within it must be alike in all iterations.
  bool canTest(size_t Depth) const {
    for (size_t I = Deepest; I < Depth; ++I)
      if (const Guard &Around = *Entries[I].Source;
          !Around.Value || Around.Ends || !Around.Value->counters().empty())
        return false;
    return true;
  }

  /// Puts the description's own variables in place of enumerated counters.
  Term rename(Term Value) const {
    if (!Sums.empty())
      Value = withTotals(Value);
    for (size_t I = 0; I < Entries.size(); ++I)
      if (Entries[I].Enumerated)
        Value =
            Value.substitute(Entries[I].Source->Loop, GuardCode{0, I}.index());
    return Value;
  }

  static Term withTotals(const Term &Value) {
    return Value.mapFactors([](const AtomRef &Factor) -> Term {
      if (Factor->is(Opcode::RunningSum))
        return Total{Factor->Op.Number, {}}.variable();
      Atom Copy = *Factor;
      for (Term &Operand : Copy.Operands)
        Operand = withTotals(Operand);
      return makeAtom(std::move(Copy));
    });
  }

  std::vector<Total> totalsOf(Counter Loop) const {
    std::vector<Total> Found;
    for (const auto &[Number, Sum] : Sums)
      if (Sum->Loop == Loop)
        Found.push_back({Number, rename(Sum->Step)});
    return Found;
  }

  void addTest(const Guard &Around, std::vector<GuardCode> &To) const {
    const Term Value = rename(*valueOf(Around));
    if (Value.constant().value_or(0) <= 0)
      To.push_back({Around.Loop ? compare(Value, Opcode::Greater, 0) : Value});
  }

  std::vector<GuardCode> guardCode(Counter Stepping) const {
    std::vector<GuardCode> Result;
    for (size_t I = 0; I < Entries.size(); ++I) {
      const auto &[Source, Required, Tested, Enumerated, AheadOf] = Entries[I];
      for (const Entry &Inner : Entries)
        if (Inner.AheadOf == I)
          addTest(*Inner.Source, Result);
      const auto Known = valueOf(*Source);
      if (!Known || (!Enumerated && !Tested))
        continue;
      Term Value = rename(*Known);
      if (Enumerated && Source->EndsEarly)
        Value = select(compare(Value, Opcode::LessEqual, MaxUncertainTrips),
                       Value, 0);
      if (Enumerated)
        Result.push_back(
            {Value, I, Source->Loop == Stepping, totalsOf(Source->Loop)});
      else
        addTest(*Source, Result);
    }
    return Result;
  }

  std::vector<Entry> Entries;
  std::vector<Term> Terms;
  /// The running sums that the terms hold.
  std::map<int64_t, const RunningSum *> Sums;
  /// What is required now is evaluated under no more entries than this.
  size_t Deepest = SIZE_MAX;
};

FootprintBuilder::FootprintBuilder(const Effects &Region, Notation Print)
    : Region(Region), Print(Print) {
  for (const Access &Each : Region.Accesses)
    if (Each.Mode == Access::Kind::Write && Each.Base)
      WrittenBases.insert(Each.Base->Id);
}

bool FootprintBuilder::fail(std::string Why) {
  // Terms print a loop's counter by its number, which tells the user nothing.
  for (size_t At = 0; (At = Why.find('#', At)) != std::string::npos;)
    Why.replace(At, Why.find_first_not_of("0123456789", At + 1) - At, "...");
  Obstacle = std::move(Why);
  return false;
}

bool FootprintBuilder::useGuard(Plan &Nest, size_t Index) {
  Plan::Entry &Entry = Nest.Entries[Index];
  const auto Value = valueOf(*Entry.Source);
  if (!Value)
    return fail("depends on a loop whose trip count is not known in advance");
  if (std::exchange(Entry.Required, true))
    return true;
  return require(Nest, *Value) &&
         std::ranges::all_of(Value->counters(), [&](Counter Outer) {
           return useLoop(Nest, Outer, true);
         });
}

bool FootprintBuilder::useLoop(Plan &Nest, Counter Loop, bool Enumerate) {
  for (size_t I = 0; I < Nest.Entries.size(); ++I)
    if (Nest.Entries[I].Source->Loop == Loop) {
      Nest.Entries[I].Enumerated |= Enumerate;
      return useGuard(Nest, I);
    }
  return fail("depends on where an earlier loop stopped");
}

bool FootprintBuilder::makeSafe(Plan &Nest, const Atom &Risky) {
  std::optional<size_t> Best;
  const auto [Begin, End] = Region.DominatingUses.equal_range(Risky.MayTrap);
  for (auto Seen = Begin; Seen != End; ++Seen)
    if (const auto Depth = Nest.depthOf(Seen->second.get());
        Depth && Nest.canTest(*Depth))
      Best = std::min(*Depth, Best.value_or(*Depth));
  const auto Unsafe = [&] {
    return "needs '" + Print(makeAtom(Risky)) +
           "', which is not safe to evaluate in advance";
  };
  if (!Best)
    return fail(Unsafe());
  // Nothing may depend on an iteration that an early exit may have spared.
  std::set<Counter> Varying = Term(makeAtom(Risky)).counters();
  for (size_t I = 0; I < *Best; ++I)
    Varying.merge(valueOf(*Nest.Entries[I].Source).value_or(0).counters());
  for (size_t I = 0; I < *Best; ++I) {
    const Guard &Around = *Nest.Entries[I].Source;
    if (!Around.Value || (Around.EndsEarly && Varying.contains(Around.Loop)))
      return fail(Unsafe());
    Nest.Entries[I].Tested = true;
    // If such a test fails, no iteration makes the access. It may itself rely
    // on there being one.
    if (*Best > Nest.Deepest && I + 1 >= Nest.Deepest)
      Nest.Entries[I].AheadOf =
          std::min(Nest.Entries[I].AheadOf, Nest.Deepest - 1);
    if (!useGuard(Nest, I))
      return false;
  }
  return true;
}

/// The description enumerates the loop, and adds the step in each iteration.
bool FootprintBuilder::useSum(Plan &Nest, const Atom &Summed) {
  const RunningSum &Sum = Region.Sums.at(Summed.Op.Number);
  const auto Loop =
      std::ranges::find(Nest.Entries, Sum.Loop, [](const Plan::Entry &Each) {
        return Each.Source->Loop;
      });
  if (Loop == Nest.Entries.end() ||
      Summed.Operands[0] != Term::counter(Sum.Loop))
    return fail("depends on where an earlier loop stopped");
  if (!Nest.Sums.insert({Summed.Op.Number, &Sum}).second)
    return true;
  const Scoped Within(
      Nest.Deepest,
      std::min<size_t>(Nest.Deepest, Loop - Nest.Entries.begin() + 1));
  return require(Nest, Sum.Step) &&
         std::ranges::all_of(Sum.Step.counters(), [&](Counter Each) {
           return useLoop(Nest, Each, true);
         });
}

bool FootprintBuilder::require(Plan &Nest, const Term &Value) {
  if (!Value.isNameable())
    return fail("needs a private member or another name that is out of reach "
                "at the pragma");
  Nest.Terms.push_back(Value);
  bool Good = true;
  Value.forEachAtom([&](const AtomRef &Factor) {
    for (const ByteRange &Source : Factor->Sources)
      if (Good && WrittenBases.contains(Source.Base->Id))
        Good = fail("needs '" + Print(Factor) +
                    "', which may change before it is used");
    if (Good && Factor->is(Opcode::RunningSum))
      Good = useSum(Nest, *Factor);
    if (Good && Factor->MayTrap)
      Good = makeSafe(Nest, *Factor);
  });
  return Good && std::ranges::all_of(Value.counters(), [&](Counter Loop) {
           return useLoop(Nest, Loop, Value.nonlinearCounters().contains(Loop));
         });
}

bool FootprintBuilder::addChecks(const Plan &Nest, const GuardRef &Guards) {
  std::vector<Footprint> Needed;
  for (const Term &Value : Nest.Terms) {
    Value.forEachAtom([&](const AtomRef &Factor) {
      for (const ByteRange &Source : Factor->Sources)
        Needed.push_back({.Mode = Footprint::Kind::Depends, .First = Source});
    });
    for (const auto &Assumed : Value.assumptions())
      Needed.push_back({.Mode = Footprint::Kind::Fits,
                        .First = {nullptr, Assumed->Value, 0},
                        .Low = Assumed->Low,
                        .High = Assumed->High});
  }
  for (const Footprint &Check : Needed) {
    const std::tuple Id(keyOf(Check.First.Base), Check.First.Offset.key(),
                        Check.Low, Check.High);
    if (!Pending.insert(Id).second)
      continue;
    const auto Built = build(Check, Guards, 0, Budget::AllLoops);
    Pending.erase(Id);
    if (!Built)
      return false;
    addFootprint(Staged, *Built);
  }
  return true;
}

void FootprintBuilder::settle(bool Succeeded) {
  for (Footprint &Each : std::exchange(Staged, {}))
    if (Succeeded)
      addFootprint(Checks, std::move(Each));
}

std::optional<Footprint>
FootprintBuilder::build(Footprint Result, const GuardRef &Guards,
                        Counter Stepping, Budget Allowed, const Atom *Load) {
  Plan Nest(Guards);
  if (Load && !makeSafe(Nest, *Load))
    return std::nullopt;
  ByteRange &First = Result.First;
  if (!require(Nest, First.Offset) || !require(Nest, First.Width) ||
      (First.Base && !require(Nest, First.Base)))
    return std::nullopt;
  for (const Counter Loop : First.Width.counters())
    useLoop(Nest, Loop, true);
  for (const Term &Each :
       Result.Cycles ? Result.Cycles->terms() : std::vector<Term>())
    if (!require(Nest, Each))
      return std::nullopt;

  const auto Enumerated =
      std::ranges::count_if(Nest.Entries, &Plan::Entry::Enumerated);
  const auto Loops =
      std::ranges::count_if(Nest.Entries, [](const Plan::Entry &Entry) {
        return Entry.Source->Loop != 0 && Entry.Source->Loop <= RealLoops;
      });
  if (Enumerated > 0 &&
      (Allowed == Budget::None ||
       (Allowed == Budget::OuterLoops && Enumerated >= Loops))) {
    fail("has a subscript that is not linear in the loop variables");
    return std::nullopt;
  }
  for (const Plan::Entry &Entry : Nest.Entries)
    if (const auto &Trips = Entry.Source->Value;
        Trips && Entry.Enumerated && Entry.Source->EndsEarly)
      Nest.Terms.push_back(
          Trips->assuming({*Trips, INT32_MIN, MaxUncertainTrips}));
  if (!addChecks(Nest, Guards))
    return std::nullopt;

  Result.Within = Nest.guardCode(Stepping);
  First = {First.Base ? Nest.rename(First.Base).atom() : nullptr,
           Nest.rename(First.Offset), Nest.rename(First.Width)};
  for (const Plan::Entry &Entry : Nest.Entries) {
    const Guard &Around = *Entry.Source;
    if (!Around.Value || !First.Offset.counters().contains(Around.Loop))
      continue;
    const Term Stride = First.Offset.coefficient(Around.Loop);
    First.Offset = First.Offset.substitute(Around.Loop, 0);
    if (Around.Loop == Stepping)
      Result.Step = Stride;
    else
      Result.Dimensions.push_back({Nest.rename(*Around.Value), Stride});
  }
  if (First.Base && !Result.Dimensions.empty() &&
      Result.Dimensions.back().Stride == First.Width) {
    First.Width = First.Width * Result.Dimensions.back().Count;
    Result.Dimensions.pop_back();
  }
  return Result;
}

std::optional<Footprint>
FootprintBuilder::footprint(Footprint::Kind Mode, const ByteRange &Where,
                            const GuardRef &Guards, Counter Stepping,
                            Budget Allowed, const Atom *Load) {
  auto Result =
      build({.Mode = Mode, .First = Where}, Guards, Stepping, Allowed, Load);
  settle(Result.has_value());
  return Result;
}

std::vector<Footprint> FootprintBuilder::cover(Footprint::Kind Mode,
                                               const ByteRange &Where,
                                               const GuardRef &Guards,
                                               Counter Stepping, Budget Allowed,
                                               int SplitsLeft) {
  if (const Term Joined = withoutRemainders(Where.Offset);
      Joined != Where.Offset && Joined.nonlinearCounters().empty())
    return cover(Mode, {Where.Base, Joined, Where.Width}, Guards, Stepping,
                 Allowed, SplitsLeft);
  if (const auto Exact = footprint(Mode, Where, Guards, Stepping, Allowed))
    return {*Exact};
  if (const auto Split = Stepping && !Region.Plain
                             ? splitCycle(Where.Offset, Stepping)
                             : std::nullopt) {
    const auto Cyclic = build({.Mode = Mode,
                               .First = {Where.Base, Split->Rest, Where.Width},
                               .Cycles = Split->Turning},
                              Guards, Stepping, Budget::None);
    settle(Cyclic.has_value());
    if (Cyclic)
      return {*Cyclic};
  }
  AtomRef Bounded;
  Where.Offset.forEachFactor([&](const AtomRef &Factor) {
    if ((Factor->isChoice() || Factor->is(Opcode::Remainder)) &&
        !Term(Factor).counters().empty())
      Bounded = Factor;
  });
  if (!Bounded || SplitsLeft == 0)
    return {};

  const Term &Last = Bounded->Operands.back();
  std::vector<Term> Values = {Last, Bounded->Operands.end()[-2]};
  GuardRef Inner = Guards;
  if (Bounded->is(Opcode::Remainder)) {
    const Term Below = Bounded->NonNegative ? 0 : Last - 1;
    Inner = std::make_shared<const Guard>(Guard{
        Guards, ++NextCounter, (Last + Below).assuming({Last, 0, INT64_MAX})});
    Values = {Term::counter(NextCounter) - Below};
  }
  std::vector<Footprint> All;
  for (const Term &Value : Values) {
    const Term Offset = Where.Offset.mapFactors([&](const AtomRef &Factor) {
      return Factor->Id == Bounded->Id ? Value : Factor;
    });
    const std::vector<Footprint> Some =
        cover(Mode, {Where.Base, Offset, Where.Width}, Inner, Stepping, Allowed,
              SplitsLeft - 1);
    if (Some.empty())
      return {};
    All.insert(All.end(), Some.begin(), Some.end());
  }
  return All;
}

bool FootprintBuilder::requireInvariant(Plan &Nest,
                                        const std::vector<Term> &Terms) {
  return std::ranges::all_of(Terms, [&](const Term &Value) {
    return Value.counters().empty()
               ? require(Nest, Value)
               : fail(
                     "changes from one iteration of an outer loop to the next");
  });
}

std::optional<std::vector<GuardCode>>
FootprintBuilder::admit(const std::vector<Term> &Terms,
                        const GuardRef &Guards) {
  Plan Nest(Guards);
  const bool Good = requireInvariant(Nest, Terms);
  return finishAdmitting(Nest, Guards, Good);
}

std::optional<std::vector<GuardCode>>
FootprintBuilder::admitExactly(const std::vector<Term> &Terms,
                               const GuardRef &Guards) {
  Plan Nest(Guards);
  bool Good = requireInvariant(Nest, Terms);
  for (size_t I = 0; Good && I < Nest.Entries.size(); ++I) {
    Nest.Entries[I].Tested = true;
    Good = Nest.Entries[I].Source->Value
               ? useGuard(Nest, I)
               : fail("depends on a condition that is not known in advance");
  }
  return finishAdmitting(Nest, Guards, Good);
}

std::optional<std::vector<GuardCode>>
FootprintBuilder::finishAdmitting(const Plan &Nest, const GuardRef &Guards,
                                  bool Good) {
  if (Good && std::ranges::any_of(Nest.Entries, &Plan::Entry::Enumerated))
    Good = fail("changes from one iteration of an outer loop to the next");
  Good = Good && addChecks(Nest, Guards);
  settle(Good);
  return Good ? std::optional(Nest.guardCode(0)) : std::nullopt;
}

} // namespace shingle::compiler
