// A thread's memory of one site: a cache of its policies, and what they are
// likely to choose next.
#ifndef SHINGLE_RUNTIME_POLICY_SITEMEMO_H
#define SHINGLE_RUNTIME_POLICY_SITEMEMO_H

#include "Runtime/Policy/CommPolicies.h"
#include "Runtime/Policy/OrdinaryRace.h"

namespace shingle::runtime {

class SiteMemo {
public:
  static SiteMemo &of(const Site &Where);

  static PolicyKey keyOf(const Call &C, RankInfo Here,
                         std::optional<int64_t> MessageBytes) {
    return {C.Op, sizeClass(MessageBytes), C.rounding(Here)};
  }
  /// The policy that was remembered for such a call, or null.
  Policy *find(const Call &C, const PolicyKey &Key);
  void remember(const Call &C, RankInfo Here, const PolicyKey &Key,
                Policy &Rule);

  /// Call after each choice. The guesses below go by these notes and not by the
  /// policy, whose communicator may be in another thread's hands by then.
  void noteChoice(const Policy &Rule);

  /// Whether the site has been seen, and all its calls will likely block.
  bool likelyToBlock();
  /// Whether the site has been seen, and all its policies are bypassed.
  bool bypassed();
  /// Whether the site is new, or one of its policies learns from times.
  bool needsClock();
  /// Whether a call as large as \p Expected has been seen on its communicator.
  bool hasSeen(const Call &Expected) const;

  /// Says whether \p C, which has no work beside it, is valid and its policy is
  /// bypassed. If so, the policy
  /// counts the call, so that it stays in step with ranks that ask theirs.
  bool countIfBypassed(const Call &C);

  OrdinaryRace Race;
  /// Set from a skipped shingle_expect_* until the execution's first call.
  bool SkipsExpected = false;
  /// Why the site's code describes no work in this build, if it has said so.
  const char *WhyUndescribed = nullptr;

private:
  struct Entry {
    MPI_Comm Comm;
    RankInfo Here;
    PolicyKey Key;
    Policy *Rule;
    int64_t MostCount;
    bool LikelyToBlock = false, Bypassed = false, Learns = true;
    /// The race decides, and Bypassed only says that nothing else objects.
    bool Raced = false;

    /// Whether a call like \p C, and as large, has been seen.
    bool covers(const Call &C) const;
  };
  void forgetFreed();

  std::vector<Entry> Entries;
  uint64_t Generation = 0;
};

} // namespace shingle::runtime

#endif
