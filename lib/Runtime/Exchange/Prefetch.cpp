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

/// The second row of a band sets its strides.
bool RimPrefetch::continuesBand(int64_t Row) {
  if (Row != Open.Rows.End || Addresses.size() != Open.Walks.size())
    return false;
  for (size_t I = 0; I < Addresses.size(); ++I) {
    auto &[First, Stride] = Open.Walks[I];
    if (Open.Rows.size() == 1)
      Stride = Addresses[I] - First;
    else if (Addresses[I] != First + Open.Rows.size() * Stride)
      return false;
  }
  return true;
}

void RimPrefetch::endRow(int64_t Row, bool HasRim) {
  // A band serves only once it is closed, and the plan may never be complete.
  constexpr int64_t MostRows = 256;
  if (!HasRim || Addresses.size() > MostInRim) {
    closeBand();
  } else if (Open.Rows.size() < MostRows && continuesBand(Row)) {
    ++Open.Rows.End;
  } else {
    closeBand();
    Open.Rows = {Row, Row + 1};
    for (const int64_t Each : Addresses)
      Open.Walks.push_back({Each, 0});
  }
  Addresses.clear();
}

void RimPrefetch::closeBand() {
  // A short band would cost much memory, and the processor follows a short
  // stride by itself.
  constexpr int64_t FewestRows = 16, ShortestStride = 4 * LineBytes;
  Band Kept{Open.Rows, {}};
  for (const Walk Each : Open.Walks)
    if (Open.Rows.size() >= FewestRows &&
        std::abs(Each.Stride) >= ShortestStride &&
        std::ranges::none_of(Kept.Walks, [&](Walk Other) {
          return Other.Stride == Each.Stride &&
                 std::abs(Other.First - Each.First) < LineBytes / 2;
        }))
      Kept.Walks.push_back(Each);
  if (!Kept.Walks.empty())
    Bands.push_back(std::move(Kept));
  Open.Rows = {};
  Open.Walks.clear();
}

} // namespace shingle::runtime::exchange
