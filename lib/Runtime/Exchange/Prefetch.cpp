// Picks the cache lines that are worth asking for.
#include "Prefetch.h"

#include "Runtime/Mpi/Address.h"

namespace shingle::runtime::exchange {
namespace {

constexpr int64_t LineBytes = 64;
/// Beyond so many lines, the processor has seen the pattern.
constexpr int64_t MostLines = 16;
/// A rim with more accesses has enough work to cover its own misses.
constexpr size_t MostInRim = 256;

} // namespace

void Prefetch::add(std::span<const Touch> Iteration) {
  for (const auto &[Memory, Writes] : Iteration)
    if (Memory.At.Stride > 0 && !Memory.hasGaps() &&
        !InspectedMemory::isPrivate(Memory.At))
      add(Memory.hull());
}

void Prefetch::add(Interval Memory) {
  const int64_t First = Memory.Begin / LineBytes,
                End = (Memory.End - 1) / LineBytes + 1;
  for (Piece &Each : Pieces)
    if (Each.First <= First && First <= Each.First + Each.Lines) {
      Each.Lines = std::clamp<int64_t>(End - Each.First, Each.Lines, MostLines);
      return;
    }
  Piece &Shorter = Pieces[Pieces[1].Lines < Pieces[0].Lines];
  if (End - First > Shorter.Lines)
    Shorter = {First, std::min(End - First, MostLines)};
}

void Prefetch::run() const {
  for (const Piece Each : Pieces)
    for (int64_t I = 0; I < Each.Lines; ++I)
      __builtin_prefetch(pointerTo((Each.First + I) * LineBytes));
}

void RimPrefetch::add(std::span<const Touch> Iteration) {
  for (const auto &[Memory, Writes] : Iteration)
    if (Addresses.size() <= MostInRim && Memory.At.exact() &&
        Memory.At.Low > 0 && Memory.At.Low < Horizon)
      Addresses.push_back(Memory.At.Low);
}

void RimPrefetch::endRow(int64_t Row, int64_t Rows, bool HasRim) {
  if (Row % SHINGLE_ROWS_IN_BAND == 0) {
    Walks.resize(Walks.size() + SHINGLE_WALKS_IN_BAND);
    BandIsFilled = false;
  }
  if (!HasRim || Addresses.size() > MostInRim)
    Addresses.clear();
  if (!BandIsFilled && isSteady())
    fillBand(Row, Rows);
  std::swap(Earliest, Before);
  std::swap(Before, Addresses);
  Addresses.clear();
}

/// It is not so across the gap between two planes.
bool RimPrefetch::isSteady() const {
  if (Before.size() != Addresses.size() || Earliest.size() != Addresses.size())
    return false;
  for (size_t I = 0; I < Addresses.size(); ++I)
    if (Addresses[I] - Before[I] != Before[I] - Earliest[I])
      return false;
  return !Addresses.empty();
}

void RimPrefetch::fillBand(int64_t Row, int64_t Rows) {
  // The processor follows a short stride by itself.
  constexpr int64_t RowsAhead = 6, ShortestStride = 4 * LineBytes,
                    LongestStride = 1 << 24;
  std::vector<shingle_walk> All;
  for (size_t I = 0; I < Addresses.size(); ++I)
    if (const int64_t Stride = Addresses[I] - Before[I];
        std::abs(Stride) >= ShortestStride && std::abs(Stride) <= LongestStride)
      All.push_back({Addresses[I] + (RowsAhead - Row) * Stride, Stride});

  // Of a stencil's walks through one array, only the foremost meets new lines.
  // Another array is about as many rows away as the nest has.
  const auto Follows = [&](const shingle_walk &Each) {
    return std::ranges::any_of(All, [&](const shingle_walk &Other) {
      const int64_t Length = std::abs(Each.stride_),
                    By = (Other.first_ - Each.first_) * (Each.stride_ / Length);
      return Other.stride_ == Each.stride_ &&
             (By == 0 ? &Other < &Each
                      : By > 0 && (By < LineBytes / 2 ||
                                   (By >= Length && By / Length < Rows / 4)));
    });
  };
  auto Next = Walks.end() - SHINGLE_WALKS_IN_BAND;
  for (const shingle_walk &Each : All)
    if (Next != Walks.end() && !Follows(Each)) {
      *Next++ = Each;
      Useful = true;
    }
  BandIsFilled = true;
}

} // namespace shingle::runtime::exchange
