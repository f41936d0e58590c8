// Makes a consumer's indexed accesses safe, a strip at a time. When a strip is
// about to run, its indices have been delivered, since they have footprints of
// their own. They say where the strip will read and write:
//
//   in a tile that is still under way   the tile completes, or the strip ends
//   in an invariant, or in its indices  all calls complete
//   anywhere else                       the strip runs
#ifndef SHINGLE_RUNTIME_EXECUTION_STRIPINSPECTOR_H
#define SHINGLE_RUNTIME_EXECUTION_STRIPINSPECTOR_H

#include "Runtime/Schedule/Work.h"

namespace shingle::runtime {

class StreamSet;

class StripInspector {
public:
  StripInspector(const Work &W, StreamSet &Streams) : W(W), Streams(Streams) {}

  /// Gives the end of those \p Steps that may run now, which are a multiple of
  /// \p Unit or all. Gives nothing if the description may not survive them. The
  /// calls are then complete.
  std::optional<Step> admit(Interval Steps, Step Unit);

  /// Lists each access of \p Steps, for the audit.
  void record(Interval Steps);
  /// The end of a run of those that holds \p Address, or else \p Address.
  int64_t coveredUntil(int64_t Address, bool Writes) const;

private:
  using Surveys = std::vector<IndexedAccess::Survey>;

  bool keepsDescription(Interval Steps, const Surveys &Found) const;
  void listConflicts(Interval Memory, bool Writes,
                     std::vector<Interval> &Into) const;
  void resolveConflicts(Interval Memory, bool Writes, Step Now);

  const Work &W;
  StreamSet &Streams;
  /// What was recorded, coalesced.
  std::vector<Interval> Touched, Written;
};

} // namespace shingle::runtime

#endif
