// A hash table of fixed bitmaps, behind a direct-mapped cache.
#include "AddressSet.h"

namespace shingle::runtime::exchange {
namespace {

/// Calls \p Visit with the index and the mask of each word of \p Bits, until it
/// gives true.
template <class Visitor> bool anyWord(Interval Bits, Visitor Visit) {
  const int64_t Last = (Bits.End - 1) / 64;
  uint64_t Mask = ~uint64_t{0} << Bits.Begin % 64;
  for (int64_t Word = Bits.Begin / 64; Word < Last; ++Word) {
    if (Visit(Word, Mask))
      return true;
    Mask = ~uint64_t{0};
  }
  return Visit(Last, Mask & ~uint64_t{0} >> (63 - (Bits.End - 1) % 64));
}

Interval intersect(Interval A, Interval B) {
  return {std::max(A.Begin, B.Begin), std::min(A.End, B.End)};
}

bool isVast(Interval Memory) {
  constexpr uint64_t MostBytes = uint64_t{1} << 28;
  return static_cast<uint64_t>(Memory.End) -
             static_cast<uint64_t>(Memory.Begin) >
         MostBytes;
}

} // namespace

void AddressSet::Block::set(Interval Bits) {
  Bits = intersect(Bits, {0, BlockBits});
  Used = {std::min(Used.Begin, Bits.Begin), std::max(Used.End, Bits.End)};
  anyWord(Bits, [&](int64_t Word, uint64_t Mask) {
    Words[Word] |= Mask;
    return false;
  });
}

bool AddressSet::Block::test(Interval Bits) const {
  Bits = intersect(Bits, Used);
  return !Bits.empty() && anyWord(Bits, [&](int64_t Word, uint64_t Mask) {
    return (Words[Word] & Mask) != 0;
  });
}

AddressSet::Block *AddressSet::find(int64_t Number) const {
  Lookup &Cached = Recent[static_cast<uint64_t>(Number) % Recent.size()];
  if (Cached.Number != Number) {
    const auto Found = Blocks.find(Number);
    Cached = {Number, Found == Blocks.end() ? nullptr : Found->second.get()};
  }
  return Cached.Found;
}

void AddressSet::add(Interval Memory) {
  if (Memory.empty())
    return;
  Hull = {std::min(Hull.Begin, Memory.Begin), std::max(Hull.End, Memory.End)};
  if (isVast(Memory)) {
    std::erase_if(Vast, [&](Interval Other) {
      const bool Joins = Other.overlaps(Memory);
      Memory = Joins ? hull(Memory, Other) : Memory;
      return Joins;
    });
    return Vast.push_back(Memory);
  }
  if (!Solid.overlaps(Memory)) {
    Solid = Memory.size() > Solid.size() ? Memory : Solid;
    return mark(Memory);
  }
  if (Memory.Begin < Solid.Begin)
    mark({Memory.Begin, Solid.Begin});
  if (Memory.End > Solid.End)
    mark({Solid.End, Memory.End});
  Solid = hull(Solid, Memory);
}

void AddressSet::mark(Interval Memory) {
  const Interval Bits = bitsOf(Memory);
  // Most are a single element.
  if (const uint64_t Mask = Block::maskOf(Bits))
    if (Block *Into = find(Bits.Begin >> BlockShift)) {
      const int64_t First = Bits.Begin & (BlockBits - 1);
      Into->Used = {std::min(Into->Used.Begin, First),
                    std::max(Into->Used.End, First + Bits.size())};
      Into->wordAt(First) |= Mask;
      return;
    }
  for (int64_t Number = Bits.Begin >> BlockShift;
       Number <= (Bits.End - 1) >> BlockShift; ++Number) {
    Block *Into = find(Number);
    if (!Into) {
      Into = (Blocks[Number] = std::make_unique<Block>()).get();
      Recent[static_cast<uint64_t>(Number) % Recent.size()].Found = Into;
    }
    Into->set({Bits.Begin - Number * BlockBits, Bits.End - Number * BlockBits});
  }
}

void AddressSet::addEach(const Extent &Memory) {
  if (isVast(Memory.hull()))
    return add(Memory.hull());
  for (int64_t At = Memory.At.Low; At <= Memory.At.High; At += Memory.At.Stride)
    add(Interval{At, At + Memory.Bytes});
}

bool AddressSet::search(Interval Memory) const {
  for (const Interval Each : Vast)
    if (Each.overlaps(Memory))
      return true;
  const Interval Bits = bitsOf(intersect(Memory, Hull));
  if (const uint64_t Mask = Block::maskOf(Bits)) {
    Block *In = find(Bits.Begin >> BlockShift);
    return In && In->wordAt(Bits.Begin) & Mask;
  }
  const auto Hits = [&](int64_t Number, const Block *In) {
    const int64_t First = Number * BlockBits;
    const Interval Part = intersect(Bits, {First, First + BlockBits});
    return In && !Part.empty() &&
           In->test({Part.Begin - First, Part.End - First});
  };
  if (isVast(Memory))
    return std::ranges::any_of(Blocks, [&](const auto &Each) {
      return Hits(Each.first, Each.second.get());
    });
  for (int64_t Number = Bits.Begin >> BlockShift;
       Number <= (Bits.End - 1) >> BlockShift; ++Number)
    if (Hits(Number, find(Number)))
      return true;
  return false;
}

bool AddressSet::searchEach(const Extent &Memory) const {
  if (isVast(Memory.hull()))
    return true;
  for (int64_t At = Memory.At.Low; At <= Memory.At.High; At += Memory.At.Stride)
    if (overlaps(Interval{At, At + Memory.Bytes}))
      return true;
  return false;
}

} // namespace shingle::runtime::exchange
