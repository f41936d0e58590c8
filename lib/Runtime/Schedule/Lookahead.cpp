// Tests the footprints of two steps against each other and against the calls.
#include "Runtime/Schedule/Lookahead.h"

#include "Runtime/Schedule/IntervalIndex.h"

#include <algorithm>

namespace shingle::runtime {
namespace {

/// The accesses of the loops \p Among at one step.
std::vector<Access> accessesAt(const Work &W, Step When, Interval Among) {
  std::vector<Access> Found;
  for (const Access &Each : W.Accesses)
    if (Each.Where.Steps.overlaps({When, When + 1}) &&
        Among.overlaps({Each.Loop, Each.Loop + 1}))
      Found.push_back(
          {Each.Where.during({When, When + 1}), Each.Writes, Each.Loop});
  return Found;
}

bool reaches(const Access &Made, std::span<const Interval> Memory) {
  return mayTouch({&Made.Where, 1}, Memory);
}

bool anyWrites(std::span<const Access> All, std::span<const Interval> Memory) {
  return std::ranges::any_of(All, [&](const Access &Each) {
    return Each.Writes && reaches(Each, Memory);
  });
}

/// Whether nothing in its own round needs what a call receives.
bool receivesLast(std::span<const RoundMemory> Calls,
                  std::span<const Access> Head) {
  for (size_t I = 0; I < Calls.size(); ++I) {
    const std::vector<Interval> &Received = Calls[I].Received;
    for (const RoundMemory &Later : Calls.subspan(I + 1))
      if (anyOverlap(Received, Later.Sent) ||
          anyOverlap(Received, Later.Received))
        return false;
    for (const Access &Each : Head)
      if (Each.Loop >= Calls[I].Before && reaches(Each, Received))
        return false;
  }
  return true;
}

/// The memory of \p Calls, in as few intervals as can be.
std::vector<Interval> buffersOf(std::span<const RoundMemory> Calls) {
  std::vector<Interval> All, Joined;
  for (const RoundMemory &Each : Calls)
    for (const auto *Side : {&Each.Sent, &Each.Received})
      All.insert(All.end(), Side->begin(), Side->end());
  std::erase_if(All, [](Interval Each) { return Each.empty(); });
  std::ranges::sort(All, {}, &Interval::Begin);
  for (const Interval Next : All)
    if (!Joined.empty() && Next.Begin <= Joined.back().End)
      Joined.back() = hull(Joined.back(), Next);
    else
      Joined.push_back(Next);
  return Joined;
}

} // namespace

std::optional<std::vector<Interval>>
planLookahead(const Work &W, Step Ahead, std::span<const RoundMemory> Calls,
              std::span<const RoundMemory> Earlier) {
  constexpr size_t MostPairs = 1 << 16;
  const int64_t Last = std::ssize(W.Loops) - 1;
  const std::vector<Access> Head = accessesAt(W, Ahead, {0, Last}),
                            Tail = accessesAt(W, Ahead - 1, {Last, Last + 1});
  if (Head.size() * Tail.size() > MostPairs || !receivesLast(Calls, Head) ||
      std::ranges::any_of(Calls, [&](const RoundMemory &Each) {
        return anyWrites(Tail, Each.Sent);
      }))
    return std::nullopt;

  const std::vector<Interval> Buffers = buffersOf(Earlier);
  std::vector<Interval> Saved;
  for (const Access &Early : Head)
    for (const Access &Late : Tail) {
      if (!(Early.Writes || Late.Writes) || !mayMeet(Early.Where, Late.Where))
        continue;
      const Interval A = Early.Where.memory(), B = Late.Where.memory(),
                     Both{std::max(A.Begin, B.Begin), std::min(A.End, B.End)};
      const auto Holder = std::ranges::find_if(
          Buffers, [&](Interval Each) { return hull(Each, Both) == Each; });
      if (Late.Writes || Holder == Buffers.end())
        return std::nullopt;
      if (std::ranges::count(Saved, *Holder) == 0)
        Saved.push_back(*Holder);
    }
  return anyWrites(Tail, Saved) ? std::nullopt : std::optional(Saved);
}

} // namespace shingle::runtime
