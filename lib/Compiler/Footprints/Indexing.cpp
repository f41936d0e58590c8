/// \file
/// Takes an address apart into `Origin + Scale * ((index + Bias) op Operand)`.
#include "Compiler/Footprints/Indexing.h"
#include "Compiler/Effects/Addressing.h"
#include "Compiler/Footprints/Coalescing.h"

namespace shingle::compiler {
namespace {

bool varies(const Term &Value) { return !Value.counters().empty(); }

bool mentions(const Term &Value, const AtomRef &Wanted) {
  bool Found = false;
  Value.forEachAtom(
      [&](const AtomRef &Each) { Found |= Each->Id == Wanted->Id; });
  return Found;
}

/// `Scale * Factor + Rest`, where Factor is all that is not linear in the
/// counters. Neither term assumes anything.
struct Split {
  AtomRef Factor;
  Term Scale, Rest;
};

std::optional<Split> splitAtNonlinear(const Term &Value) {
  Split Found;
  for (const auto &[Id, Addend] : Value.products()) {
    Term Others = Addend.Coefficient;
    bool Holds = false;
    for (const AtomRef &Each : Addend.Factors) {
      if (Each->counter() || !varies(Each)) {
        Others = Others * Each;
        continue;
      }
      if (Holds || (Found.Factor && Found.Factor->Id != Each->Id))
        return std::nullopt;
      Holds = true;
      Found.Factor = Each;
    }
    Term &Sum = Holds ? Found.Scale : Found.Rest;
    Sum = Sum + Others;
  }
  return varies(Found.Scale) ? std::nullopt : std::optional(Found);
}

/// What \p Sum adds to \p Index, if that is all that it does to it.
std::optional<Term> addendTo(const AtomRef &Index, const Term &Sum) {
  const auto Parts = splitAtNonlinear(Sum);
  return Parts && keyOf(Parts->Factor) == Index->Id && Parts->Scale == 1 &&
                 !varies(Parts->Rest)
             ? std::optional(Parts->Rest)
             : std::nullopt;
}

Term powerOfTwo(const Term &Exponent) {
  if (const auto Known = Exponent.constant(); Known >= 0 && Known < 63)
    return int64_t{1} << *Known;
  return makeAtom({.Op = {Opcode::PowerOfTwo},
                   .Operands = {Exponent},
                   .ValueType = Atom::Type::WideUnsigned});
}

/// Gives the index within \p Factor, and notes in \p Into what is done to it.
AtomRef unwrap(const AtomRef &Factor, IndexedFootprint &Into) {
  using enum Opcode;
  const Opcode Code = Factor->Op.Code;
  if (Code != Divide && Code != ShiftRight && Code != Remainder && Code != And)
    return Factor;
  const bool Swapped = Code == And && !varies(Factor->Operands[0]);
  const Term &Inner = Factor->Operands[Swapped],
             &Operand = Factor->Operands[!Swapped];
  const auto Parts = splitAtNonlinear(Inner);
  const auto Bias = Parts && Parts->Factor && !varies(Operand)
                        ? addendTo(Parts->Factor, Inner)
                        : std::nullopt;
  if (!Bias)
    return nullptr;
  Into.Bias = *Bias;
  Into.Operation = Code == ShiftRight ? Divide : Code;
  Into.Operand = Code == ShiftRight ? powerOfTwo(Operand) : Operand;
  // The runtime's arithmetic is signed.
  if (Factor->Op.Unsigned && Code != And)
    Into.Limits.push_back({*Bias, 0, INT64_MAX});
  return Parts->Factor;
}

/// The very bytes that \p Index is loaded from.
std::optional<ByteRange> placeOf(const AtomRef &Index) {
  if (Index->Sources.size() != 1 || !Index->MayTrap ||
      (!Index->is(Opcode::Subscript) && !Index->is(Opcode::Member)))
    return std::nullopt;
  const ByteRange &Source = Index->Sources.front();
  if (!Index->WithinSource)
    return Source;

  // A field moves with its element, if nothing but that element's subscript
  // does.
  const auto *Field = static_cast<const ir::Field *>(Index->Op.Named);
  const AtomRef Element =
      Index->is(Opcode::Member) ? Index->Operands[0].atom() : nullptr;
  const std::set<Counter> Loops = Term(Index).counters();
  if (!Element || !Field || Field->IsBitField || Index->Op.ThroughPointer ||
      !Element->is(Opcode::Subscript) || varies(Element->Operands[0]) ||
      !Element->Operands[1].nonlinearCounters().empty() ||
      Source.Offset.counters() != Loops)
    return std::nullopt;
  Atom First = *atZero(Index, Loops).atom();
  First.Sources.clear();
  First.MayTrap = {};
  const AtomRef Name = makeAtom(std::move(First));
  return ByteRange{makeAtom({.Op = {Opcode::AddressOf},
                             .Operands = {Name},
                             .In = Source.Base->In}),
                   Source.Offset - atZero(Source.Offset, Loops),
                   makeAtom({.Op = {Opcode::SizeOf},
                             .Sample = Name,
                             .ValueType = Atom::Type::WideUnsigned,
                             .NonNegative = true})};
}

/// The runtime would find that out, and stop overlapping.
bool isWrittenBeside(const Effects &Region, const Access &Made,
                     const AtomRef &Table) {
  return std::ranges::any_of(Region.Accesses, [&](const Access &Each) {
    return Each.Mode == Access::Kind::Write && keyOf(Each.Base) == Table->Id &&
           Each.Loop == Made.Loop &&
           (Each.Loop || Each.Statement == Made.Statement);
  });
}

/// Removes the tests that \p Outer has made.
void dropRepeated(std::vector<GuardCode> &Inner,
                  const std::vector<GuardCode> &Outer) {
  std::erase_if(Inner, [&](const GuardCode &Each) {
    return !Each.Variable && std::ranges::count(Outer, Each) > 0;
  });
}

std::vector<Key> identityOf(const IndexedFootprint &Each) {
  std::vector<Key> Keys = memoryKey(Each.Origin);
  std::ranges::copy(memoryKey(Each.Indices), std::back_inserter(Keys));
  Keys.insert(Keys.end(),
              {Each.IndexBytes.key(), Term(Each.Signed).key(), Each.Scale.key(),
               Each.Bias.key(), Each.Operand.key(),
               Key({Each.Operation.value_or(Opcode::Sum)}, {})});
  for (const auto &[Addend, Low, High] : Each.Limits)
    Keys.insert(Keys.end(), {Addend.key(), Term(Low).key(), Term(High).key()});
  return Keys;
}

} // namespace

bool mayIndex(const Effects &Region, const Access &Made) {
  using enum Access::Kind;
  const bool OnlyConsumes =
      !Region.Calls.empty() &&
      std::ranges::none_of(Region.Calls, &CallEffects::Produced);
  // The first statement holds the calls, so nothing runs ahead of it.
  if (!Region.MayInspect || !OnlyConsumes || Region.Fused || !Made.Exact ||
      (Made.Mode != Read && Made.Mode != Write) ||
      (Made.Loop ? Region.Loops[*Made.Loop].Nested : Made.Statement == 0))
    return false;
  // An array that is written is hardly the message.
  return !Made.Object ||
         std::ranges::none_of(Region.Accesses, [&](const Access &Other) {
           return Other.Mode == Write && keyOf(Other.Base) == keyOf(Made.Base);
         });
}

bool loadsFromMessage(const Effects &Region, const ByteRange &Where) {
  bool Found = false;
  (Where.Offset + Where.Base).forEachAtom([&](const AtomRef &Factor) {
    for (const ByteRange &Source : Factor->Sources)
      Found |= namesBuffer(Region,
                           {.Mode = Access::Kind::Read, .Base = Source.Base});
  });
  return Found;
}

std::optional<IndexedFootprint> describeByIndex(const Effects &Region,
                                                const Access &Made,
                                                FootprintBuilder &Builder) {
  using enum FootprintBuilder::Budget;
  const auto &[Base, Offset, Width] = *Made.Exact;
  const auto Parts = splitAtNonlinear(Offset);
  const bool ByPointer = varies(Base);
  if (!Parts || ByPointer == (Parts->Factor != nullptr))
    return std::nullopt;
  IndexedFootprint Result;
  Result.Scale = ByPointer ? 1 : Parts->Scale;
  const AtomRef Index = ByPointer ? Base : unwrap(Parts->Factor, Result);
  const auto Place = Index ? placeOf(Index) : std::nullopt;
  if (!Place || isWrittenBeside(Region, Made, Index->Sources.front().Base))
    return std::nullopt;
  Result.IndexBytes = Place->Width;
  Result.Signed = !Index->NonNegative;

  ByteRange Origin = {ByPointer ? makeAtom({.Op = {Opcode::Null}}) : Base,
                      Parts->Rest, Width};
  for (const auto &Assumed : (Offset + Base).assumptions())
    if (!mentions(Assumed->Value, Index))
      Origin.Offset = Origin.Offset.assuming(*Assumed);
    else if (const auto Addend = addendTo(Index, Assumed->Value))
      Result.Limits.push_back({*Addend, Assumed->Low, Assumed->High});
    else
      return std::nullopt;

  std::vector<Term> Terms = {Result.Scale, Result.Bias, Result.Operand};
  for (const Assumption &Each : Result.Limits)
    Terms.push_back(Each.Value);
  const Counter Stepping = Made.Loop ? Region.Loops[*Made.Loop].Self->Loop : 0;
  // A failed attempt must leave no checks behind.
  const std::vector<Footprint> Checks = Builder.Checks;
  const auto Indices =
                 Builder.footprint(Footprint::Kind::Reads, *Place, Made.Guards,
                                   Stepping, OuterLoops, Index.get()),
             Moved = Builder.footprint(Made.Mode == Access::Kind::Write
                                           ? Footprint::Kind::Writes
                                           : Footprint::Kind::Reads,
                                       Origin, Made.Guards, Stepping, None);
  auto Tests = Builder.admit(Terms, Made.Guards);
  constexpr size_t MostDimensions = 2;
  if (!Indices || !Moved || !Tests ||
      Indices->Dimensions.size() > MostDimensions) {
    Builder.Checks = Checks;
    return std::nullopt;
  }
  Result.Origin = *Moved;
  Result.Origin.At = Made.At;
  if (Made.Cause)
    Result.Origin.Causes = {Made.Cause};
  dropRepeated(*Tests, Moved->Within);
  std::ranges::copy(*Tests, std::back_inserter(Result.Origin.Within));
  Result.Indices = *Indices;
  return Result;
}

void addIndexed(Part &Home, IndexedFootprint New) {
  dropRepeated(New.Origin.Within, Home.Within);
  dropRepeated(New.Indices.Within, Home.Within);
  dropRepeated(New.Indices.Within, New.Origin.Within);
  Home.Order.Reorderable = Home.Order.Independent = false;
  const auto Old = std::ranges::find(Home.Indexed, identityOf(New), identityOf);
  if (Old == Home.Indexed.end())
    Home.Indexed.push_back(std::move(New));
  else if (New.Origin.Mode == Footprint::Kind::Writes)
    *Old = std::move(New);
}

} // namespace shingle::compiler
