// Sets of addresses, as sparse bitmaps.
#ifndef SHINGLE_RUNTIME_INSPECTOR_ADDRESSSET_H
#define SHINGLE_RUNTIME_INSPECTOR_ADDRESSSET_H

#include "Range.h"
#include "Runtime/Schedule/Footprint.h"

#include <array>
#include <memory>
#include <unordered_map>

namespace shingle::runtime::exchange {

/// So many Bytes at each of the addresses that At may be.
struct Extent {
  Range At;
  int64_t Bytes;

  Interval hull() const {
    int64_t End = 0;
    return {At.Low,
            __builtin_add_overflow(At.High, Bytes, &End) ? INT64_MAX : End};
  }
  bool hasGaps() const { return At.Stride > Bytes; }
};

class AddressSet {
public:
  /// A bit stands for `1 << Grain` bytes. A coarser set is smaller, and may
  /// hold more than was added.
  explicit AddressSet(int Grain = 0) : Grain(Grain) {}

  void add(Interval Memory);
  void add(const Extent &Memory) {
    Memory.hasGaps() ? addEach(Memory) : add(Memory.hull());
  }
  bool overlaps(Interval Memory) const {
    return Memory.Begin < Hull.End && Hull.Begin < Memory.End &&
           !Memory.empty() && search(Memory);
  }
  bool overlaps(const Extent &Memory) const {
    return overlaps(Memory.hull()) && (!Memory.hasGaps() || searchEach(Memory));
  }

private:
  static constexpr int BlockShift = 16;
  static constexpr int64_t BlockBits = 1 << BlockShift;

  struct Block {
    Interval Used = {BlockBits, 0};
    std::array<uint64_t, BlockBits / 64> Words = {};

    /// The mask of \p Bits if they lie in one word, and else 0.
    static uint64_t maskOf(Interval Bits) {
      return Bits.Begin >> 6 == (Bits.End - 1) >> 6
                 ? ~uint64_t{0} >> (64 - Bits.size()) << (Bits.Begin & 63)
                 : 0;
    }
    uint64_t &wordAt(int64_t Bit) {
      return Words[(Bit & (BlockBits - 1)) >> 6];
    }
    void set(Interval Bits);
    bool test(Interval Bits) const;
  };

  Interval bitsOf(Interval Memory) const {
    return {Memory.Begin >> Grain, ((Memory.End - 1) >> Grain) + 1};
  }
  Block *find(int64_t Number) const;
  void mark(Interval Memory);
  void addEach(const Extent &Memory);
  bool search(Interval Memory) const;
  bool searchEach(const Extent &Memory) const;

  int Grain;
  Interval Hull = {INT64_MAX, INT64_MIN};
  std::unordered_map<int64_t, std::unique_ptr<Block>> Blocks;
  /// The set holds all of this, so a hull that comes again and again is quick.
  Interval Solid;
  /// Those that are too long for a bitmap, as an unknown subscript makes them.
  std::vector<Interval> Vast;

  struct Lookup {
    int64_t Number = INT64_MIN;
    Block *Found = nullptr;
  };
  mutable std::array<Lookup, 128> Recent;
};

/// The memory that some code reads and writes.
struct Touched {
  /// Reads are the bulk, and matter only beside writes.
  AddressSet Reads{3}, Writes;

  void add(const Extent &Memory, bool IsWrite) {
    (IsWrite ? Writes : Reads).add(Memory);
  }
  /// Whether the order of that code and of this access may show.
  bool conflicts(const Extent &Memory, bool IsWrite) const {
    return Writes.overlaps(Memory) || (IsWrite && Reads.overlaps(Memory));
  }
};

} // namespace shingle::runtime::exchange

#endif
