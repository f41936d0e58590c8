// The work beside one execution's calls: its description, the run-time checks
// that decide whether to trust that, and the scheduler that leads it.
//
//   Undescribed -> Describing -> Described
//
// A failed check is called doubt. It may come in any phase, and lasts for the
// execution. The calls then complete where they stand, in the same protocol as
// ever, so no other rank need know.
#ifndef SHINGLE_RUNTIME_EXECUTION_SITEWORK_H
#define SHINGLE_RUNTIME_EXECUTION_SITEWORK_H

#include "Runtime/Execution/Auditor.h"
#include "Runtime/Execution/CallList.h"
#include "Runtime/Execution/StripScheduler.h"
#include "Runtime/Schedule/Description.h"

namespace shingle::runtime {

class SiteWork {
public:
  enum class Phase { Undescribed, Describing, Described };

  /// \p Job and \p Builder only lend their capacity. \p Calls are those that
  /// doubt has to complete.
  SiteWork(const Site &Where, Work &Job, Description &Builder,
           StreamSet &Streams, const CallList &Calls);

  Phase phase() const { return Now; }
  /// Whether the work is described beyond doubt.
  bool trusted() const { return Now == Phase::Described && !Job.Doubt; }
  bool audited() const { return Audit != nullptr; }
  /// Why the work overlaps nothing, or null. \p Undescribed is the site's own
  /// reason for having no description, if it gave one.
  const char *fallbackReason(const char *Undescribed) const;

  void beginDescription();
  /// Null unless the description is open.
  Description *description() {
    return Now == Phase::Describing ? &Builder : nullptr;
  }
  /// Notes what a call, which comes after the description, will receive into.
  void announce(const Call &C);
  void endDescription();
  /// Drops a trusted description, so that another can begin. Calls that were
  /// made beside it stay under way, until `takeOverCalls`.
  void dropDescription();
  /// Lets the calls that are under way follow the new description, or completes
  /// them if that is in doubt.
  void takeOverCalls();
  /// The program has moved on. If it left the description open, by `break`,
  /// that ends in doubt.
  void leaveDescription();
  /// The work is over.
  void end();

  void doubt(const char *Why);
  bool inDoubt() const { return Job.Doubt; }
  /// While the description is open, checks the invariants that it has listed
  /// since the last time. \p Before are calls that come before they are loaded.
  void checkNewInvariants(std::span<const PendingCall> Before);

  // Checks of a trusted work against a call that would run beside it

  void checkCall(const CallBuffers &Data, MPI_Op Reduction);
  void checkUnknownCall();
  void checkStatuses(Interval Memory);

  /// Both are only for a work that is, or was, trusted.
  Work &accesses() {
    assert(Now == Phase::Described);
    return Job;
  }
  StripScheduler &strips() {
    assert(Now == Phase::Described);
    return Strips;
  }

private:
  const Site &Where;
  Work &Job;
  Description &Builder;
  StreamSet &Streams;
  const CallList &Calls;

  Phase Now = Phase::Undescribed;
  StripScheduler Strips;
  std::unique_ptr<Auditor> Audit;
  size_t InvariantsChecked = 0;
  std::vector<Interval> Announced;
};

} // namespace shingle::runtime

#endif
