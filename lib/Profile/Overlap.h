// Tells transfer from waiting, and bounds what overlap could save.
#ifndef SHINGLE_PROFILE_OVERLAP_H
#define SHINGLE_PROFILE_OVERLAP_H

#include "shingle/Profile/Profile.h"

#include <unordered_map>

namespace shingle::profile {

/// When the ranks came to each sampled message and collective.
class Arrivals {
public:
  explicit Arrivals(const std::vector<RankRecord> &Records);

  /// The time that the site's calls spent before the last partner came, or
  /// nothing if no partner's sample matches.
  std::optional<double> waiting(int Rank, const SiteRecord &Site) const;

private:
  struct Arrival {
    int64_t Time;
    int Rank;
  };
  /// Each in order of time.
  std::unordered_map<uint64_t, std::vector<Arrival>> ByKey;
};

/// For one rank.
Potential potential(const SiteRecord &Site, std::optional<double> Waiting);

/// Adds \p Weight times \p Part to \p Sum.
void accumulate(Potential &Sum, const Potential &Part, double Weight);

} // namespace shingle::profile

#endif
