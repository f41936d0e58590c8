// Remembers the policies that a site's calls have had.
#include "Runtime/Policy/SiteMemo.h"

#include "Runtime/Mpi/PerThread.h"

#include <algorithm>

namespace shingle::runtime {

SiteMemo &SiteMemo::of(const Site &Where) {
  auto &All = perThread<std::vector<std::unique_ptr<SiteMemo>>>();
  const size_t Number = Where.number();
  if (Number >= All.size() || !All[Number]) [[unlikely]] {
    All.resize(std::max(All.size(), Number + 1));
    All[Number] = std::make_unique<SiteMemo>();
  }
  return *All[Number];
}

void SiteMemo::forgetFreed() {
  if (const uint64_t Now = CommContext::generation(); Generation != Now) {
    Entries.clear();
    Generation = Now;
  }
}

static int64_t largerCount(const Call &C) {
  return std::max(C.Out.Count, C.In.Count);
}

bool SiteMemo::Entry::covers(const Call &C) const {
  return Comm == C.Comm && Key.Op == C.Op && MostCount >= largerCount(C);
}

Policy *SiteMemo::find(const Call &C, const PolicyKey &Key) {
  forgetFreed();
  for (Entry &E : Entries)
    if (E.Comm == C.Comm && E.Key == Key) {
      E.MostCount = std::max(E.MostCount, largerCount(C));
      return E.Rule;
    }
  return nullptr;
}

void SiteMemo::remember(const Call &C, RankInfo Here, const PolicyKey &Key,
                        Policy &Rule) {
  constexpr size_t MostEntries = 64;
  if (Entries.size() == MostEntries)
    Entries.erase(Entries.begin());
  Entries.push_back({C.Comm, Here, Key, &Rule, largerCount(C)});
}

void SiteMemo::noteChoice(const Policy &Rule) {
  for (Entry &E : Entries)
    if (E.Rule == &Rule) {
      E.LikelyToBlock = Rule.likelyToBlock();
      E.Raced = Rule.leavesToRace();
      E.Bypassed = E.Raced ? Rule.unobserved() : Rule.bypassed();
      E.Learns = E.Raced || Rule.learns();
    }
}

bool SiteMemo::likelyToBlock() {
  forgetFreed();
  return !Entries.empty() && std::ranges::all_of(Entries, [&](const Entry &E) {
    return E.Raced ? Race.blocksNext() : E.LikelyToBlock;
  });
}

bool SiteMemo::bypassed() {
  forgetFreed();
  return !Entries.empty() && std::ranges::all_of(Entries, [&](const Entry &E) {
    return E.Bypassed && (!E.Raced || Race.bypassesNext());
  });
}

bool SiteMemo::needsClock() {
  forgetFreed();
  return Entries.empty() || std::ranges::any_of(Entries, &Entry::Learns);
}

bool SiteMemo::hasSeen(const Call &Expected) const {
  return std::ranges::any_of(
      Entries, [&](const Entry &E) { return E.covers(Expected); });
}

bool SiteMemo::countIfBypassed(const Call &C) {
  forgetFreed();
  // With no work beside it, a raced call blocks whatever its size. It need be
  // seen only if it may call for a new race.
  if (std::ranges::any_of(Entries, [&](const Entry &E) {
        return E.Raced && E.Bypassed && E.covers(C);
      }))
    return true;
  const auto OnComm = std::ranges::find(Entries, C.Comm, &Entry::Comm);
  if (OnComm == Entries.end() || !C.valid(OnComm->Here))
    return false;
  Policy *Rule = find(C, keyOf(C, OnComm->Here, C.messageBytes(OnComm->Here)));

  if (!Rule || !Rule->bypassed())
    return false;
  Rule->countBypass();
  noteChoice(*Rule);
  return true;
}

} // namespace shingle::runtime
