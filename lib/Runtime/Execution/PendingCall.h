// One MPI call of a site, from the moment that it is expected or made until it
// is counted in the report.
#ifndef SHINGLE_RUNTIME_EXECUTION_PENDINGCALL_H
#define SHINGLE_RUNTIME_EXECUTION_PENDINGCALL_H

#include "Runtime/Execution/Report.h"
#include "Runtime/Policy/SiteMemo.h"
#include "Runtime/Stream/StreamSet.h"

namespace shingle::runtime {

/// Some steps take a blocking collective, such as the first agreement on a
/// communicator. Those have a parameter `MayBlock`. Without it they do nothing,
/// and are tried again when the program makes the call.
class PendingCall {
public:
  PendingCall(const Site &Where, StreamSet &Streams, const Call &Args)
      : Args(Args), Wire(Where.protocolOf(Args.Op)), Where(&Where),
        Streams(&Streams) {}

  const Site &site() const { return *Where; }

  /// Asks the policy whether the call streams, and how.
  void decide(SiteMemo &Memo, bool MayBlock);
  bool decided() const { return Chosen.has_value(); }
  bool streams() const { return Chosen && Chosen->streams(); }

  /// Whether the site's race has the last word on the decision.
  bool raced() const { return streams() && Rule && Rule->leavesToRace(); }
  void follow(const OrdinaryRace::Turn &Turn) { Chosen = Turn.apply(*Chosen); }
  /// A point-to-point call that must not block, whatever was decided.
  void streamWhole();
  /// In bytes, or for a receive in elements.
  int64_t size() const { return MessageBytes.value_or(Args.In.Count); }

  /// Opens the stream that was decided on.
  void open(CallBuffers Data, bool MayBlock);
  /// Makes the stream from a request that the program has started.
  void adopt(MPI_Request Request);

  /// The program makes the call that was expected, with the arguments \p Fresh.
  /// If they move other data the decision is void, and the job ends if tiles
  /// have been posted.
  void refresh(const Call &Fresh);
  /// The call was expected, but will not be made.
  void cancel();

  /// Under SHINGLE_CHECK, waits for all ranks to come to the same collective.
  void meetPeers() const;

  /// The memory of the call. Only if it has a context.
  CallBuffers buffers() const { return {Args, Context->rankInfo()}; }

  bool reported() const { return settings().Report; }
  /// Whether the report or the policy wants to know how long it took.
  bool timed() const { return reported() || (Rule && Rule->learns()); }
  /// Tells the policy the time of the execution that held the call.
  void learn(double Seconds) const;
  /// The counts of the completed call. \p Otherwise is why nothing overlapped,
  /// if the call has no reason of its own.
  Tally tally(Traffic Moved, Times Spent, const char *Otherwise) const;

  Call Args;
  Protocol Wire;
  /// Set by `decide`, and null if only the original call can serve.
  CommContext *Context = nullptr;
  /// The memory that the call had when it was decided early.
  std::unique_ptr<CallBuffers> Expected;
  /// Null until it is opened, and for a call that does not stream.
  std::unique_ptr<Stream> Transfer;
  /// Whether this rank has work before or after the call.
  bool BesideWork = false;
  /// Why the call could not overlap, if known.
  const char *FallbackReason = nullptr;
  double CallSeconds = 0;

private:
  const Settings &settings() const {
    return Policies ? Policies->settings(Wire) : localSettings();
  }
  StreamSetup setup() const {
    return {*Where, Args, Context, settings(), *Chosen, *Streams};
  }
  bool prepareToBlock(bool MayBlock);
  bool lacksLanes() const;
  const char *obstacle() const;
  Policy &findPolicy(SiteMemo &Memo) const;
  bool standsFor(const Call &Fresh) const;
  void undecide();

  const Site *Where;
  StreamSet *Streams;
  CommPolicies *Policies = nullptr;
  Policy *Rule = nullptr;
  std::optional<int64_t> MessageBytes;
  std::optional<Choice> Chosen;
};

} // namespace shingle::runtime

#endif
