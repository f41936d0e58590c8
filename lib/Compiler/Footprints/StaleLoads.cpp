/// \file
/// Finds the loads whose address comes from memory, and what may overwrite it.
#include "Compiler/Footprints/StaleLoads.h"
#include "Compiler/Footprints/Coalescing.h"
#include "Compiler/Footprints/Footprints.h"

#include <algorithm>
#include <iterator>

namespace shingle::compiler {
namespace {

/// What decides the addresses that some footprints load from.
struct Indirection {
  /// Any value from memory; one for each iteration of an enumerated loop.
  bool Any = false, ThroughTable = false;
  /// Some term loads or divides, and so may trap.
  bool Risky = false;
  /// The bases of those that are integers. A pointer is not sent in a message.
  std::set<Key> Indices;

  void noteSources(const Term &Value) {
    Value.forEachAtom([&](const AtomRef &Factor) {
      for (const ByteRange &Source : Factor->Sources) {
        Any = true;
        if (Factor->ValueType != Atom::Type::Other)
          Indices.insert(Source.Base->Id);
      }
    });
  }

  /// Returns whether \p Value loads anything that may trap.
  bool note(const Term &Value) {
    bool Loads = false;
    Value.forEachAtom([&](const AtomRef &Factor) {
      Risky |= static_cast<bool>(Factor->MayTrap);
      if (!Factor->MayTrap || Factor->MayTrap.Cause == Trap::Kind::Division)
        return;
      Loads = true;
      for (const Term &Operand : Factor->Operands)
        noteSources(Operand);
    });
    return Loads;
  }

  explicit Indirection(const Term &Value = {}) { note(Value); }

  explicit Indirection(const Footprint &Each) {
    bool Loads = note(Each.First.Offset);
    Loads |= note(Each.First.Width);
    Loads |= note(Each.Step);
    Loads |= Each.First.Base && note(Each.First.Base);
    for (const auto &[Count, Stride] : Each.Dimensions) {
      Loads |= note(Count);
      Loads |= note(Stride);
    }
    if (Each.Cycles)
      for (const Term &Value : Each.Cycles->terms())
        Loads |= note(Value);
    for (const GuardCode &Around : Each.Within) {
      Loads |= note(Around.Value);
      // A total may come to be a subscript of a load.
      for (const Total &Summed : Around.Totals) {
        Loads |= note(Summed.Step);
        noteSources(Summed.Step);
      }
    }
    // The bound of an enumerated loop decides how far its loads go.
    for (const GuardCode &Around : Each.Within)
      if (Loads && Around.Variable) {
        noteSources(Around.Value);
        ThroughTable = Any;
      }
    noteGuards(Each.Within);
  }

  /// A stale test may let a term be evaluated that the program never reaches.
  void noteGuards(const std::vector<GuardCode> &Within) {
    for (const GuardCode &Around : Within)
      if (Risky)
        noteSources(Around.Value);
  }

  void merge(Indirection Other) {
    Risky |= Other.Risky;
    Any |= Other.Any;
    ThroughTable |= Other.ThroughTable;
    Indices.merge(Other.Indices);
  }
};

Indirection indirectionOf(const Description &Described) {
  Indirection All;
  for (const Footprint &Each : Described.Checks)
    All.merge(Indirection(Each));
  for (const Part &Next : Described.Parts) {
    Indirection Own(Next.Trips);
    for (const Footprint &Each : Next.Footprints)
      Own.merge(Indirection(Each));
    for (const IndexedFootprint &Each : Next.Indexed) {
      Own.merge(Indirection(Each.Origin));
      Own.merge(Indirection(Each.Indices));
      for (const Term &Value : {Each.Scale, Each.Bias, Each.Operand})
        Own.note(Value);
      for (const Assumption &Limit : Each.Limits)
        Own.note(Limit.Value);
      Own.noteGuards(Each.Origin.Within);
    }
    Own.noteGuards(Next.Within);
    All.merge(std::move(Own));
  }
  return All;
}

/// The writes that may set what a term is read from: those to one place, and
/// with \p Tables the loops' others too. One that goes through memory itself
/// comes after the rest, behind its own checks.
std::vector<Footprint> earlyWrites(const Effects &Region, bool Tables,
                                   FootprintBuilder &Builder) {
  std::vector<Footprint> Direct, Indirect;
  std::set<Key> Assigned;
  size_t Listed = 0;
  for (const Access &Each : Region.Accesses) {
    const bool Assigns = Each.Mode == Access::Kind::Assign;
    if ((!Assigns && Each.Mode != Access::Kind::Write) || !Each.Exact)
      continue;
    const bool Moves =
        Each.Loop &&
        !(Term(Each.Exact->Base) + Each.Exact->Offset).counters().empty();
    const auto Written =
        Moves && !Tables
            ? std::nullopt
            : Builder.footprint(
                  Assigns ? Footprint::Kind::Assigns : Footprint::Kind::Writes,
                  *Each.Exact, Each.Guards, 0, FootprintBuilder::Budget::None);
    if (Assigns)
      Assigned.insert(Each.Exact->Base->Id);
    if (Written && !Indirection(*Written).Any) {
      addFootprint(Direct, *Written);
    } else if (Written && !Moves) {
      for (; Listed < Builder.Checks.size(); ++Listed)
        Indirect.push_back(Builder.Checks[Listed]);
      addFootprint(Indirect, *Written);
    }
  }
  // The evaluation has followed the assignments that go by name.
  std::ranges::copy_if(Indirect, std::back_inserter(Direct),
                       [&](const Footprint &Each) {
                         return Each.Mode != Footprint::Kind::Depends ||
                                !Assigned.contains(Each.First.Base->Id);
                       });
  return Direct;
}

/// \p Call as a blocking call with no status, if its arguments can be had
/// early.
std::optional<Expectation> announce(const CallEffects &Call, bool IsFirst,
                                    FootprintBuilder &Builder) {
  const mpi::Operation *Op = &mpi::blockingForm(*Call.Op);
  std::vector<Term> Arguments;
  for (int I = 0; I < Op->arguments(); ++I) {
    const std::optional<Term> Value = Op->Roles[I] == mpi::Role::Status
                                          ? ignoredStatus()
                                          : Call.Arguments[I].Value;
    if (!Value || !(IsFirst || Indirection(*Value).Indices.empty()))
      return std::nullopt;
    Arguments.push_back(*Value);
  }
  const auto Within = Builder.admitExactly(Arguments, Call.Guards);
  if (!Within)
    return std::nullopt;
  return Expectation{Op, *Within, {Arguments.begin(), Arguments.end()}};
}

} // namespace

std::optional<Refusal> guardStaleLoads(const Effects &Region, Notation Print,
                                       Description &Described) {
  const Indirection Found = indirectionOf(Described);
  if (!Found.Any)
    return std::nullopt;
  // What that function writes is said only once it has been called.
  if (Region.HandsTo)
    return Refusal{Reason::LateArgument, Region.HandsTo->At,
                   "the code after '" + calleeOf(Region.HandsTo)->Name +
                       "' goes through a pointer or an index that it may set",
                   "compute the addresses into variables above the pragma"};
  FootprintBuilder Builder(Region, Print);
  Described.EarlyWrites = earlyWrites(Region, Found.ThroughTable, Builder);

  for (const CallEffects &Call : Region.Calls) {
    if (Call.Produced || !Call.Op->receiveBuffer() || Found.Indices.empty())
      continue;
    const CallEffects::Argument &Buffer =
        Call.Arguments[*Call.Op->receiveBuffer()];
    if (auto Early = announce(Call, &Call == Region.Calls.data(), Builder))
      Described.EarlyReceives.push_back(std::move(*Early));
    else if (Buffer.Base && Found.Indices.contains(Buffer.Base->Id))
      return Refusal{Reason::UnknownRead, Buffer.At,
                     "the loop's subscripts arrive in this message",
                     "receive them above the pragma"};
  }
  return std::nullopt;
}

} // namespace shingle::compiler
