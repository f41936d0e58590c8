// `shingle-cc --audit`: checks each real access of a site's work against the
// footprints of the step that makes it. It does not depend on timing.
//
// A description leaves out what cannot matter: the stack, fresh heap blocks,
// and reads of memory that nothing writes. So an access without a footprint is
// a stray if it touches memory that a message or another step cares about, and
// also if it is a loop's write to memory that existed before.
#ifndef SHINGLE_RUNTIME_EXECUTION_AUDITOR_H
#define SHINGLE_RUNTIME_EXECUTION_AUDITOR_H

#include "Runtime/Execution/StripScheduler.h"
#include "Runtime/Mpi/Site.h"
#include "Runtime/Stream/Side.h"

#include <bitset>
#include <map>
#include <mutex>

namespace shingle::runtime {

/// How many OpenMP regions this thread is in.
int threadLevel();
Interval ownStack();

/// Sees every access and allocation of an audited program, on any thread. There
/// is one at a time.
class AccessObserver {
public:
  virtual ~AccessObserver() = default;
  virtual void access(Interval Memory, bool Writes, const void *Code) = 0;
  virtual void allocated(Interval Memory) = 0;

protected:
  /// Does nothing if another observes.
  void observe();
  /// Returns once no thread is in this observer.
  void stopObserving();
};

class Auditor {
public:
  /// Whether the program was built for the audit.
  static bool enabled();
  /// The file and line of \p Code, if it was.
  static const char *locate(const void *Code);

  /// The runtime runs on this thread, and then the work again.
  static void pause();
  static void resume();
  /// Ends the audit of whatever work this thread has under way.
  static void stopAny();

  /// Audits this thread, and its OpenMP workers, from its next return to work.
  Auditor(const Site &Where, const Work &W, const StripScheduler &Strips);
  Auditor(const Auditor &) = delete;
  Auditor &operator=(const Auditor &) = delete;
  ~Auditor();

  void watch(const CallBuffers &Call);

  void check(Interval Memory, bool Writes, const void *Code);
  void noteAllocated(Interval Memory);

private:
  void selectFootprints();
  bool isDeclared(Interval Memory, bool Writes) const;
  bool isFresh(Interval Memory);
  bool inheritsPrivate(Interval Memory, bool Writes);
  const char *whoCares(Interval Memory, bool Writes) const;

  const Site &Where;
  const Work &W;
  const StripScheduler &Strips;
  const Interval Stack;
  std::vector<Interval> Sent, Received;

  /// The steps under way, and the footprints of those.
  Interval Steps = {-1, -1};
  std::vector<Access> Present;
  /// Whether the order of reads decides nothing, so that any step's will do.
  bool ReadsAnyTime = false;

  std::mutex FreshMutex;
  /// The end of each block that the work has allocated, by its beginning.
  std::map<int64_t, int64_t> Fresh;

  std::mutex PrivateMutex;
  /// The bytes of private arrays that one fused loop has written in one step,
  /// by their pages, and which step and loop those are.
  static constexpr int64_t Page = 4096;
  std::map<int64_t, std::bitset<Page>> Defined;
  std::pair<Step, size_t> DefinedBy;
};

} // namespace shingle::runtime

#endif
