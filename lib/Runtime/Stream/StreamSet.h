// A thread's streams, in the order of their calls. Streams run side by side,
// but the program made its calls one after another. Every rule that keeps the
// two equivalent is here.
#ifndef SHINGLE_RUNTIME_STREAM_STREAMSET_H
#define SHINGLE_RUNTIME_STREAM_STREAMSET_H

#include "Runtime/Stream/Stream.h"

namespace shingle::runtime {

/// Calls that are not complete, and the memory that they send or receive.
struct Backlog {
  std::vector<const Call *> Calls;
  std::vector<Interval> Memory;

  /// \p C must outlive this.
  void add(const Call &C, const CallBuffers &Data);
  /// Whether \p Next may not start while they are under way.
  bool holdsBack(const Call &Next) const;
};

class StreamSet {
public:
  static StreamSet &ofThisThread();

  bool empty() const { return Streams.empty(); }
  size_t size() const { return Streams.size(); }

  // Making way for the program's next call. Only issued streams take part,
  // since the others belong to calls that come later still.

  /// Completes them all, as anything that may block must do first.
  void drain();
  /// Completes those that \p Next, with the memory \p Data, has to wait for.
  /// A call that \p MayForward sends each tile as soon as it has arrived.
  void drainBefore(const Call &Next, const CallBuffers &Data,
                   bool MayForward = false);
  /// The same for MPI_Isend or MPI_Irecv. Those cannot wait their turn to post,
  /// so it also completes the streams that they would overtake.
  void drainBeforeRequest(const Call &Next, const CallBuffers &Data);
  /// Statuses are written in call order, so only the last writer need do it.
  void supersedeStatus(const MPI_Status *Status);
  /// Whether any has yet to write into \p Memory.
  bool deliversInto(std::span<const Interval> Memory) const;
  /// Stands for MPI_Barrier, and leaves the streams under way if it can.
  int barrier(MPI_Comm Comm);

  // Forwarding

  /// Whether a receive that is upstream has yet to fill some of \p Sent.
  bool hasUpstream(const Side &Sent) const;
  /// Has the receives before \p Own deliver what has come of \p Memory, and
  /// says whether it is all there.
  bool deliverArrived(const Stream &Own, Interval Memory);

  // Starting ahead of a call

  Backlog backlog() const;
  /// What issued streams have yet to write, as if \p W wrote it. So a chain
  /// sends nothing before the data that it passes on has come.
  Work deliveries(const Work &W) const;
  /// The loop of \p W is about to begin, and to feed a call that sends
  /// \p Sent. Waits now for what the first iteration needs of any receive into
  /// that, so that `deliveries` can tell its tiles apart.
  void learnDeliveries(const Work &W, const Side &Sent);
  /// Whether a stream before \p Own has yet to post something that \p Mine
  /// collides with. This is MPI's non-overtaking rule.
  bool wouldOvertake(const Stream &Own, Direction Way,
                     const OrderConstraint &Mine) const;
  /// A stream that has posted tiles though its call is yet to come, or null.
  const Stream *firstUnissued() const;

  // The work

  /// Runs \p Act on each stream that \p W feeds, or has yet to consume.
  template <class Action> void forEachOf(const Work &W, Action Act) const {
    for (Stream *S : Streams)
      if (S->feeder() == &W || (S->consumer() == &W && !S->isComplete()))
        Act(*S);
  }
  /// \p W has ended.
  void detachFrom(const Work &W);
  /// The program leaves its work for the runtime, and goes back. The time
  /// between is credited to the streams that the report times.
  void pauseWork();
  void resumeWork();

private:
  friend class Stream;
  void add(Stream &S) { Streams.push_back(&S); }
  void remove(Stream &S) { std::erase(Streams, &S); }
  template <class Test> void drainIf(Test MustComplete);
  bool anyTimed() const;

  std::vector<Stream *> Streams;
  double WorkBegan = 0;
};

} // namespace shingle::runtime

#endif
