/// \file
/// Only footprints of one base, step and shape are compared, by their offsets
/// and widths.
#include "Compiler/Footprints/Coalescing.h"

#include <span>

namespace shingle::compiler {
namespace {

bool sameShape(const Footprint &Left, const Footprint &Right) {
  return keyOf(Left.First.Base) == keyOf(Right.First.Base) &&
         Left.Step == Right.Step && Left.Dimensions == Right.Dimensions &&
         Left.Within == Right.Within && Left.Low == Right.Low &&
         Left.High == Right.High && Left.Cycles == Right.Cycles &&
         !Left.Accumulates && !Right.Accumulates;
}

/// A repeat does no harm, so a bounded look back keeps the cost linear.
std::span<Footprint> recent(std::vector<Footprint> &List) {
  constexpr size_t LookBack = 48;
  return std::span(List).last(std::min(LookBack, List.size()));
}

void addCauses(Footprint &Old, const Footprint &New) {
  for (const ir::Node *Cause : New.Causes)
    if (std::ranges::count(Old.Causes, Cause) == 0)
      Old.Causes.push_back(Cause);
}

/// \p Bytes in elements of \p Size, if that is a small constant.
std::optional<int64_t> fewElements(const Term &Bytes, const AtomRef &Size) {
  constexpr int64_t Few = 8;
  const auto Elements = Bytes.dividedBy(Size);
  const auto Count = Elements ? Elements->constant() : std::nullopt;
  return Count >= -Few && Count <= Few ? Count : std::nullopt;
}

bool joinRows(Footprint &Old, const Footprint &New) {
  if (Old.Mode != Footprint::Kind::Reads || New.Mode != Old.Mode ||
      !sameShape(Old, New))
    return false;
  // Between single cells, the hull may hold others that the loop writes.
  const AtomRef Size = Old.elementSize();
  if (!Size || Old.First.Width.dividedBy(Size)->constant())
    return false;
  const Term Shift = New.First.Offset - Old.First.Offset;
  const auto Begins = fewElements(Shift, Size),
             Ends =
                 fewElements(Shift + New.First.Width - Old.First.Width, Size);
  if (!Begins || !Ends)
    return false;
  const int64_t Before = std::min<int64_t>(*Begins, 0),
                After = std::max<int64_t>(*Ends, 0);
  Old.First.Offset = Old.First.Offset + Term(Size) * Before;
  Old.First.Width = Old.First.Width + Term(Size) * (After - Before);
  addCauses(Old, New);
  return true;
}

} // namespace

AtomRef Footprint::elementSize() const {
  AtomRef Found;
  First.Width.forEachFactor([&](const AtomRef &Factor) {
    const auto Divides = [&](const Term &Bytes) {
      return Bytes.dividedBy(Factor).has_value();
    };
    if (!Found && Factor->isSize() && Divides(First.Offset) &&
        Divides(First.Width) && Divides(Step) &&
        std::ranges::all_of(Dimensions, Divides, &Dimension::Stride))
      Found = Factor;
  });
  return Found;
}

std::vector<Key> memoryKey(const Footprint &Each) {
  const auto &[Base, Offset, Width] = Each.First;
  std::vector<Key> Keys = {keyOf(Base), Offset.key(), Width.key(),
                           Each.Step.key()};
  for (const auto &[Count, Stride] : Each.Dimensions)
    Keys.insert(Keys.end(), {Count.key(), Stride.key()});
  // An empty key tells a guard from a dimension, and two tell a cycle.
  for (const GuardCode &Around : Each.Within)
    Keys.insert(Keys.end(), {Key(), Around.Value.key(),
                             Term(Around.Variable.value_or(-1)).key(),
                             Term(Around.Iterates).key()});
  if (Each.Cycles)
    for (const Term &Value : Each.Cycles->terms())
      Keys.insert(Keys.end(), {Key(), Key(), Value.key()});
  return Keys;
}

void addFootprint(std::vector<Footprint> &List, Footprint New) {
  for (Footprint &Old : recent(List)) {
    if (Old.Mode != New.Mode || !sameShape(Old, New))
      continue;
    const Term Before = New.First.Offset - Old.First.Offset;
    const Term After = Old.First.Width - New.First.Width - Before;
    if (!New.First.Base ? Before == 0
                        : Before.isNonNegative() && After.isNonNegative())
      return addCauses(Old, New);
    // Neighbouring cells of a stencil join, provided that neither can be empty.
    if (!New.First.Base || !Old.First.Width.isNonNegative() ||
        !New.First.Width.isNonNegative())
      continue;
    const bool Precedes = Before + New.First.Width == 0;
    if (Precedes || Before == Old.First.Width) {
      Old.First.Offset = Precedes ? New.First.Offset : Old.First.Offset;
      Old.First.Width = Old.First.Width + New.First.Width;
      return addCauses(Old, New);
    }
  }
  List.push_back(std::move(New));
}

void joinNeighbouringReads(std::vector<Footprint> &List) {
  std::vector<Footprint> Joined;
  for (Footprint &Next : List)
    if (std::ranges::none_of(recent(Joined), [&](Footprint &Old) {
          return joinRows(Old, Next);
        }))
      Joined.push_back(std::move(Next));
  List = std::move(Joined);
}

} // namespace shingle::compiler
