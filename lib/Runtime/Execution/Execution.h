// One run of the program through a site. This is what all roles have in common;
// Producer, Consumer, Aggregator and Rounds say when calls start and complete.
#ifndef SHINGLE_RUNTIME_EXECUTION_EXECUTION_H
#define SHINGLE_RUNTIME_EXECUTION_EXECUTION_H

#include "Runtime/Execution/Account.h"
#include "Runtime/Execution/ChainLink.h"
#include "Runtime/Execution/MatchedRequests.h"
#include "Runtime/Execution/SiteWork.h"

namespace shingle::runtime {

/// Each execution is a new object, so nothing passes from one to the next but
/// what the site's SiteMemo and its policies hold. It stays on one thread.
class Execution {
public:
  /// Begins an execution in the role of \p Where. \p Slot points to it until it
  /// has finished, and is null again afterwards.
  static Execution &begin(const Site &Where, void *&Slot);

  Execution(const Execution &) = delete;
  Execution &operator=(const Execution &) = delete;

  /// Joins a producer to a consumer, or a consumer to a producer.
  void chain(Execution &Next);
  /// Completes every call that was made, and destroys this.
  void finish();

  // The work

  /// Begins the description if there is any use for one, or ends it. Returns
  /// whether it is open now.
  bool toggleDescription();
  /// The same for a second description; see shingle_describing_anew.
  virtual bool toggleSecondDescription() { return false; }
  /// While the description is open; see shingle_hands_to.
  virtual void handTo(shingle_site * /*Handle*/, int64_t /*Callee*/) {
    Job.doubt("only a producer can leave its work to a callee");
  }
  SiteWork &work() { return Job; }
  /// Checks the description so far, and says whether there is doubt.
  bool checkForDoubt();
  /// The program is in the work. Gives its scheduler, or null if it is not
  /// trusted and so runs in one piece.
  StripScheduler *enterWork();
  /// The same, as the loop begins.
  StripScheduler *enterLoop();

  // The calls

  void expect(const Call &C);
  /// Gives MPI's code. It may have finished the execution, and has on an error.
  virtual int call(const Call &Fresh) = 0;
  /// Waits for calls that were requests; see MatchedRequests::wait. It may have
  /// finished the execution.
  int waitForMatched(std::span<MPI_Request> Given, MPI_Status *Statuses,
                     bool Single);

  // For the neighbours in a chain

  std::span<PendingCall> calls() const { return Calls.all(); }
  /// Whether some call of this site may yet stream. It is only a guess.
  bool mayStream() const;
  /// What kept the work from overlapping anything, or null.
  virtual const char *fallbackReason() const;

protected:
  Execution(const Site &Where, void *&Slot);
  virtual ~Execution();

  virtual bool wantsDescription() const = 0;
  /// The calls that the program makes before it loads the work's invariants.
  virtual std::span<const PendingCall> callsBeforeInvariants() const {
    return {};
  }
  virtual void beforeDescription() {}
  /// These two run only while the work is trusted.
  virtual void afterDescription() {}
  virtual void beforeLoop() {}
  /// A call is about to be made, and its policy has been asked.
  virtual void afterDecision(PendingCall &) {}
  /// Issues a decided call by the stream of an earlier execution, if there is
  /// one that fits.
  virtual bool repeat(PendingCall &) { return false; }
  /// The work that follows the calls, or null.
  virtual SiteWork *consumingWork() { return nullptr; }
  /// Finishes the execution if that happens by itself, and the time has come.
  virtual void finishIfDone() {}
  /// Every call is complete, and the account is to be closed.
  virtual void conclude() = 0;

  /// Makes the site's next call. \p Consuming is the work that follows it, or
  /// null. The call is then the last issued one in `Calls`.
  int issue(const Call &Fresh, SiteWork *Consuming);
  /// Carries out a decided call, as far as \p Consuming needs it at once.
  int perform(PendingCall &Decided, SiteWork *Consuming);
  /// A call has failed. Finishes this and the next in the chain, and gives
  /// \p Code.
  int abandon(int Code);

private:
  /// Containers whose capacity a thread reuses for its next execution.
  struct Storage;
  struct Recycler {
    void operator()(Storage *Used) const;
  };
  std::unique_ptr<Storage, Recycler> Reused;
  void *&Slot;

protected:
  const Site &Where;
  SiteMemo &Memo;
  StreamSet &Streams;
  CallList Calls;
  MatchedRequests Unwaited;
  SiteWork Job;
  Account Timing;
  ChainLink Chain{*this};
};

} // namespace shingle::runtime

#endif
