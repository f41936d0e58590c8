// Iterations that stay lie apart, so in the kernel's own turn each stretch of
// them begins with cache misses that the processor cannot foresee. The plan has
// seen their addresses, and keeps the two longest pieces of each stretch: for a
// sparse product, its values and its column indices.
#ifndef SHINGLE_RUNTIME_EXCHANGE_PREFETCH_H
#define SHINGLE_RUNTIME_EXCHANGE_PREFETCH_H

#include "Runtime/Inspector/Memory.h"
#include "Runtime/Mpi/Address.h"

namespace shingle::runtime::exchange {

class Prefetch {
public:
  /// Takes the accesses of one more iteration of the stretch.
  void add(std::span<const Touch> Iteration) {
    for (const auto &[Memory, Writes] : Iteration)
      if (Memory.At.Stride > 0 && !Memory.hasGaps() &&
          !InspectedMemory::isPrivate(Memory.At))
        add(Memory.hull());
  }
  bool empty() const { return Pieces[0].Lines == 0; }

  void run() const {
    for (const Piece Each : Pieces)
      for (int64_t I = 0; I < Each.Lines; ++I)
        __builtin_prefetch(pointerTo((Each.First + I) * LineBytes));
  }

private:
  /// Beyond so many lines, the processor has seen the pattern.
  static constexpr int64_t LineBytes = 64, MostLines = 16;
  struct Piece {
    int64_t First : 58, Lines : 6;
  };

  void add(Interval Memory) {
    const int64_t First = Memory.Begin / LineBytes,
                  End = (Memory.End - 1) / LineBytes + 1;
    for (Piece &Each : Pieces)
      if (Each.First <= First && First <= Each.First + Each.Lines) {
        Each.Lines =
            std::clamp<int64_t>(End - Each.First, Each.Lines, MostLines);
        return;
      }
    Piece &Shorter = Pieces[Pieces[1].Lines < Pieces[0].Lines];
    if (End - First > Shorter.Lines)
      Shorter = {First, std::min(End - First, MostLines)};
  }

  std::array<Piece, 2> Pieces = {};
};

} // namespace shingle::runtime::exchange

#endif
