// Races whole messages against the blocking calls, with a Learner that has no
// one to agree with.
#include "Runtime/Policy/OrdinaryRace.h"

#include <algorithm>

namespace shingle::runtime {

Choice OrdinaryRace::Turn::apply(Choice Stream) const {
  Stream.Why = Own->Why[0] ? Own->Why.data() : Stream.Why;
  return Streams ? Stream : Choice{.Why = Stream.Why};
}

void OrdinaryRace::Turn::finish(double Seconds) const {
  Own->Judge.finished(static_cast<int64_t>(Seconds * 1e9));
}

OrdinaryRace::Turn OrdinaryRace::next(int64_t Size, bool Explains) {
  auto Found = Heats.find(sizeClass(Size));
  if (Found == Heats.end()) {
    const Learner::Prior Start{true, WholeMessage, WholeMessage, WholeMessage};
    Found = Heats
                .emplace(sizeClass(Size),
                         Heat{Learner(Start, [](std::span<int64_t>) {})})
                .first;
  }
  Heat &Own = Found->second;
  const bool Judges = Own.Judge.agreesNext();
  const bool Streams = Own.Judge.next() != Learner::Blocking;
  if (Judges && Explains)
    Own.Why[Own.Judge.explain().copy(Own.Why.data(), Own.Why.size() - 1)] =
        '\0';
  Bypasses = std::ranges::all_of(
      Heats, [](const auto &Each) { return Each.second.Judge.bypassesNext(); });
  return {Own, Streams};
}

bool OrdinaryRace::blocksNext() const {
  return !Heats.empty() && std::ranges::all_of(Heats, [](const auto &Each) {
    return Each.second.Judge.blocksNext();
  });
}

bool OrdinaryRace::countIfBypassed() {
  if (!Bypasses)
    return false;
  for (auto &[Size, Each] : Heats) {
    Each.Judge.next();
    Each.Judge.finished(0);
    Bypasses &= Each.Judge.bypassesNext();
  }
  return true;
}

} // namespace shingle::runtime
