// Keeps a few precedents for each site and thread.
#include "Runtime/Execution/Precedent.h"

#include "Runtime/Mpi/PerThread.h"

namespace shingle::runtime {
namespace {

/// A site's precedents, with the latest last.
struct Shelf {
  std::vector<std::unique_ptr<Precedent>> Kept;
  /// Streams point into the contexts of their communicators.
  uint64_t Generation = 0;

  static Shelf &of(const Site &Where) {
    auto &All = perThread<std::vector<Shelf>>();
    if (Where.number() >= All.size())
      All.resize(Where.number() + 1);
    return All[Where.number()];
  }
};

} // namespace

std::unique_ptr<Precedent> Precedent::take(const Site &Where,
                                           const Work &Described) {
  constexpr size_t MostFootprints = 256;
  if (Described.Accesses.size() + Described.Invariants.size() > MostFootprints)
    return nullptr;
  Shelf &Own = Shelf::of(Where);
  if (const uint64_t Now = CommContext::generation();
      std::exchange(Own.Generation, Now) != Now)
    Own.Kept.clear();
  const auto Found = std::ranges::find_if(
      Own.Kept, [&](const auto &Each) { return Each->Described == Described; });
  if (Found == Own.Kept.end())
    return std::make_unique<Precedent>(Described);
  std::unique_ptr<Precedent> Taken = std::move(*Found);
  Own.Kept.erase(Found);
  return Taken;
}

void Precedent::giveBack(const Site &Where, std::unique_ptr<Precedent> Used,
                         const Work &Ran, std::span<PendingCall> Done) {
  // A site may take turns among several buffers, or the levels of a multigrid.
  constexpr size_t MostKept = 8;
  Used->keep(Ran, Done);
  auto &Kept = Shelf::of(Where).Kept;
  if (Kept.size() == MostKept)
    Kept.erase(Kept.begin());
  Kept.push_back(std::move(Used));
}

void Precedent::reorder(Work &W) const {
  if (W.Runs.size() == Runs.size())
    return;
  W.Accesses = Reordered;
  W.Runs = Runs;
}

std::unique_ptr<Stream>
Precedent::streamFor(size_t Number, const PendingCall &Next, Step Now) {
  if (Number < Streams.size() && Streams[Number] &&
      Streams[Number]->mayCarry(Next.site(), Next.Args, Next.Context, Now))
    return std::move(Streams[Number]);
  if (holds())
    lapse();
  return nullptr;
}

/// Its order suits other calls, and would cost these their overlap.
void Precedent::lapse() {
  Streams.clear();
  Lapsed = 64;
}

void Precedent::keep(const Work &Ran, std::span<PendingCall> Done) {
  if (Lapsed > 0) {
    --Lapsed;
    return;
  }
  for (size_t Number = 0; Number < Done.size(); ++Number) {
    std::unique_ptr<Stream> &Used = Done[Number].Transfer;
    if (!Used)
      continue;
    if (!Used->mayRestart())
      return lapse();
    if (!holds()) {
      Reordered = Ran.Accesses;
      Runs = Ran.Runs;
    }
    Used->suspend();
    Streams.resize(std::max(Streams.size(), Done.size()));
    Streams[Number] = std::move(Used);
  }
}

} // namespace shingle::runtime
