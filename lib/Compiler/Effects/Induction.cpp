/// \file
/// Two fixed-point iterations: one for the slots that change, and one for the
/// pointers that stay in their objects.
#include "Compiler/Effects/Induction.h"
#include "Support/Scoped.h"

namespace shingle::compiler {
namespace {

/// The field of a record that has only one, as a reverse iterator has, or null.
/// Such a record counts as what it wraps.
const ir::Field *wrappedField(const Value &Held) {
  return Held.Fields.size() == 1 && !Held.Origin ? Held.Fields.begin()->first
                                                 : nullptr;
}

/// What \p Start wraps, and what \p End has in its place.
std::pair<Value, Value> unwrapped(const Value &Start, const Value &End) {
  const ir::Field *Only = wrappedField(Start);
  if (!Only)
    return {Start, End};
  return unwrapped(*Start.Fields.at(Only),
                   wrappedField(End) == Only ? *End.Fields.at(Only) : Value());
}

/// By how many elements \p End lies beyond \p Start, if that can be told.
std::optional<Term> difference(const Value &Start, const Value &End) {
  if (Start.Int && End.Int && !Start.Pointer)
    return *End.Int - *Start.Int;
  if (Start.Int || !Start.Pointer || !End.Pointer)
    return std::nullopt;
  const LValue &From = *Start.Pointer, &To = *End.Pointer;
  if (From.Array && keyOf(From.Array) == keyOf(To.Array))
    return To.Index - From.Index;
  return std::nullopt;
}

Value moved(const Addressing &Address, const Value &Start,
            const std::optional<Term> &By) {
  if (const ir::Field *Only = wrappedField(Start))
    return {.Fields = {{Only, std::make_shared<const Value>(moved(
                                  Address, *Start.Fields.at(Only), By))}}};
  if (Start.Int && !Start.Pointer && By)
    return {.Int = *Start.Int + *By};
  if (!Start.Pointer || Start.Int)
    return {};
  const LValue &From = *Start.Pointer;
  return Value::to(From.Ty ? Address.advance(From, From.Ty, By)
                           : anywhereIn(From));
}

/// For the variants of \p Probes, whose steps depend on other variants. With
/// those in their closed forms, such a step may be a term in the loop's
/// counter.
void findRunningSums(Context &C, const ActiveLoop &Loop,
                     const std::map<SlotId, Value> &Starts,
                     const std::map<SlotId, Counter> &Probes,
                     Inductions &Found) {
  for (const SlotId Id : Found.Variants)
    if (!Probes.contains(Id))
      C.Now.Slots[Id] = Found.AtStart.at(Id);
  const Iteration Pass = iterateDry(C, Loop);
  if (Pass.End.Dead)
    return;
  const auto IsClosed = [&](const Term &Value) {
    return Value.counters().empty() || *Value.counters().rbegin() <= Loop.Self;
  };
  for (const auto &[Id, Probe] : Probes) {
    const auto Step = difference(C.Now.Slots[Id], Pass.End.Slots.at(Id));
    if (!Step || !IsClosed(*Step) || !Pass.WrittenEarly.contains(Id) ||
        !std::ranges::all_of(Step->assumptions(), IsClosed, &Assumption::Value))
      continue;
    C.Record.Found.Sums.insert({Probe, {Loop.Self, *Step}});
    Found.Steps[Id] = std::nullopt;
    Found.Summed.insert(Id);
    Found.AtStart[Id] = moved(
        C.Address, Starts.at(Id),
        Term(makeAtom({.Op = {.Code = Opcode::RunningSum, .Number = Probe},
                       .Operands = {Term::counter(Loop.Self)},
                       .ValueType = Atom::Type::Wide})));
  }
}

/// Fills in AtStart and Steps for the variants that are known so far.
void findClosedForms(Context &C, const ActiveLoop &Loop, Inductions &Found) {
  const Scoped Kept(C.Now, C.Now);
  std::map<SlotId, Value> Starts;
  std::map<SlotId, Counter> Probes, Uneven;
  for (const SlotId Id : Found.Variants) {
    Starts[Id] = C.Vars.valueOf(Id);
    Probes[Id] = C.Run.newCounter();
  }

  // A pointer is taken to stay in its object until a dry run shows otherwise.
  for (bool Settled = false; !Settled && !C.Run.refusal();) {
    Settled = true;
    for (const SlotId Id : Found.Variants)
      C.Now.Slots[Id] = moved(C.Address, Starts[Id], Term::counter(Probes[Id]));
    const Iteration Pass = iterateDry(C, Loop);
    Found.Steps.clear();
    Found.Summed.clear();
    Uneven.clear();
    for (const SlotId Id : Found.Variants) {
      const Value &Held = C.Now.Slots[Id];
      const auto [Probed, End] =
          unwrapped(Held, Pass.End.Dead ? Held : Pass.End.Slots.at(Id));
      const Value Either = join(Probed, End);
      if (Probed.Pointer &&
          (!Either.Pointer || Either.Pointer->Object.has_value() !=
                                  Probed.Pointer->Object.has_value())) {
        Starts[Id] = {};
        Settled = false;
      }
      // A step may vary with outer loops, whose counters are lower.
      const auto Step = difference(Probed, End);
      std::optional<Term> Offset;
      if (Step && (Step->counters().empty() ||
                   *Step->counters().rbegin() < Loop.Self)) {
        Found.Steps[Id] = Held.Int ? Step : std::nullopt;
        // What the step assumes of the probe must hold of the closed form.
        const Term Count = Term::counter(Loop.Self);
        Offset =
            (Count * *Step)
                .substitute(Probes[Id], (Count * *Step)
                                                .coefficient(Loop.Self)
                                                .substitute(Probes[Id], 0) *
                                            Count);
      } else if (Step && !Step->counters().contains(Probes[Id])) {
        Uneven[Id] = Probes[Id];
      }
      Found.AtStart[Id] = moved(C.Address, Starts[Id], Offset);
    }
  }
  if (!Uneven.empty() && !C.Code.Plain && !C.Run.refusal())
    findRunningSums(C, Loop, Starts, Uneven, Found);
}

} // namespace

Inductions findInductions(Context &C, const ActiveLoop &Loop) {
  const auto IsOlder = [&](SlotId Id) {
    return C.Now.Slots.contains(Id) || C.Vars.isOuter(Id);
  };
  ir::Nodes Path = C.Run.calls();
  Path.push_back(Loop.Node);
  Inductions Found{C.Loops.Variants[Path], {}, {}, {}, {}};
  std::erase_if(Found.Variants, std::not_fn(IsOlder));

  // Each variant loses its first value, which may bring a branch to life that
  // was dead in the first iteration and that changes more.
  for (bool Complete = false; !Complete && !C.Run.refusal();) {
    if (!Found.Variants.empty())
      findClosedForms(C, Loop, Found);
    {
      const Scoped Kept(C.Now, C.Now);
      for (const auto &[Id, Start] : Found.AtStart)
        C.Now.Slots[Id] = Start;
      Found.Trial = iterateDry(C, Loop);
    }
    Complete = true;
    for (const SlotId Id : Found.Trial.Written)
      if (IsOlder(Id) && Found.Variants.insert(Id).second)
        Complete = false;
  }
  C.Loops.Variants[Path] = Found.Variants;
  return Found;
}

const ir::Symbol *findCounter(const ActiveLoop &Loop, const Inductions &Found) {
  const ir::Node *Test = ir::asWritten(Loop.Parts.Test);
  const AtomRef &Comparison = Found.Trial.Comparison;
  if (!ir::is<ir::Binary>(Test) || !Comparison ||
      Comparison->Operands.size() != 2)
    return nullptr;
  for (const int Side : {0, 1})
    if (const SlotId Id{ir::variableOf(Test->Parts[Side])};
        Found.Steps.contains(Id) && !Found.Trial.WrittenEarly.contains(Id) &&
        !Comparison->Operands[1 - Side].counters().contains(Loop.Self))
      return Id.Variable;
  return nullptr;
}

void setExitValues(Context &C, const ActiveLoop &Loop, const Inductions &Found,
                   const Iteration &Pass) {
  const auto AtEnd = [&](const Term &Varying) {
    return Varying.substitute(Loop.Self, maximum(*Pass.trips(), 0));
  };
  for (const SlotId Id : Found.Variants) {
    const bool Counted = Pass.trips() && !Loop.EndsEarly &&
                         !Pass.TestHasEffects && !Found.Summed.contains(Id);
    const auto Closed = Found.AtStart.find(Id);
    Value Last = Closed == Found.AtStart.end() ? Value() : Closed->second;
    if (Last.Int && Counted) {
      Last.Int = AtEnd(*Last.Int);
    } else if (Last.Pointer && Counted && Found.Steps.contains(Id) &&
               Last.Pointer->Array) {
      const LValue First = C.Vars.valueOf(Id).pointee();
      Last = Value::to(C.Address.advance(
          First, Last.Pointer->Ty, AtEnd(Last.Pointer->Index - First.Index)));
    } else {
      Last = Last.Pointer && !Last.Int ? Value::to(anywhereIn(*Last.Pointer))
                                       : Value();
    }
    for (const State &Left : Pass.Leaving)
      if (const auto Held = Left.Slots.find(Id); Held != Left.Slots.end())
        Last = join(Last, Held->second);
    C.Now.Slots[Id] = Last;
  }
}

} // namespace shingle::compiler
