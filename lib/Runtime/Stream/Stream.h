// One MPI call, carried out tile by tile. This class follows a Plan, so it
// knows when tiles start and complete. Its subclasses, the transports, know how
// they travel.
//
//   producer: feedFrom, startThrough as the work goes on, issue,
//   completeThrough consumer: issue, completeThrough as the work goes on
#ifndef SHINGLE_RUNTIME_STREAM_STREAM_H
#define SHINGLE_RUNTIME_STREAM_STREAM_H

#include "Runtime/Comm/CommContext.h"
#include "Runtime/Mpi/Progress.h"
#include "Runtime/Policy/Choice.h"
#include "Runtime/Stream/Checker.h"
#include "Runtime/Stream/OverlapMeter.h"
#include "Runtime/Stream/Side.h"

namespace shingle::runtime {

class StreamSet;

struct StreamSetup {
  const Site &Where;
  Call Args;
  CommContext *Context;
  const Settings &Options;
  Choice Chosen;
  StreamSet &Streams; ///< The stream is a member for as long as it lives.
};

/// The envelope of sends or receives that a stream has yet to post. MPI matches
/// those with one envelope in the order of posting, so a later stream may not
/// post any that collide with it. Peer and tag may be MPI's wildcards.
struct OrderConstraint {
  MPI_Comm Comm;
  int Peer = MPI_ANY_SOURCE, Tag = MPI_ANY_TAG;

  bool collides(const OrderConstraint &Other) const;
};

class Stream : public Client {
public:
  ~Stream() override;

  // Before the call

  /// Plans to start tiles as \p W goes on. \p Occupied is the memory of earlier
  /// calls that are not complete.
  void feedFrom(const Work &W, std::span<const Interval> Occupied);
  const Work *feeder() const { return Feeder; }
  /// Starts the tiles that may start before step \p Now. Never blocks.
  void startThrough(Step Now);
  Step nextStart() const;
  /// The feeding work has ended, and its memory may be looked at again.
  void detach();

  // The call, and after

  /// The program makes the call, and every tile starts. \p W, if any, goes on
  /// from step \p Now.
  void issue(const Call &Fresh, const Work *W, Step Now);
  bool issued() const { return Issued; }
  const Work *consumer() const { return Consumer; }
  /// To be called when the consumer's loop has been reordered.
  void replanDues();
  /// Blocks until step \p Now may run. With Never it completes the call.
  void completeThrough(Step Now) {
    // Most strips need nothing new.
    if (Owed || (!Complete && (Now >= nextDue() || Provisional ||
                               DuesAreStale || Error != MPI_SUCCESS)))
      completeDues(Now);
  }
  Step nextDue() const {
    if (DuesAreStale)
      return CallStep;
    const std::vector<Event> &Dues = Planned.Dues.Events;
    return std::min(NextDue < Dues.size() ? Dues[NextDue].At : Never,
                    Status == MPI_STATUS_IGNORE ? Never : Planned.StatusDue);
  }
  bool isComplete() const { return Complete; }
  int error() const { return Error; }
  /// Blocks until it is known what has come, and writes that to \p Into.
  void writeStatus(MPI_Status &Into);
  /// The program waits for the call's request. Until then, `completeThrough`
  /// has only noted what was asked of it, and that is done now.
  void release();

  // For accesses that the plan knew nothing of

  /// The consumer has been described anew, and is at its first step.
  void followNewWork();
  /// Whether it could be completed without waiting.
  bool hasArrived() const;
  /// Adds what is still in use for the call, and overlaps \p Memory. Only an
  /// access that \p Writes conflicts with a send.
  void listConflicts(Interval Memory, bool Writes,
                     std::vector<Interval> &Into) const;
  /// Blocks until there is no such conflict, as step \p Now needs.
  void resolveConflicts(Interval Memory, bool Writes, Step Now);

  // The same call again, as with a persistent request

  /// Whether a complete stream is just as it would be opened again.
  bool mayRestart() const;
  /// Takes such a stream out of its thread's set and progress.
  void suspend();
  /// Whether it was opened for the same messages, whatever their tags, and
  /// issued at step \p Now.
  bool mayCarry(const Site &Where, const Call &Fresh,
                const CommContext *Context, Step Now) const;
  /// Stands for opening and `issue`. \p W is described as the consumer was, in
  /// any order. \p Adopted is the program's request, if it has started one.
  void restart(const Call &Fresh, const Work &W, MPI_Request Adopted);

  // What StreamSet orders streams by

  /// Whether the call \p Next, with the memory \p Later, must wait for this
  /// one. It need not wait for the data that it \p MayForward.
  bool precedes(const Call &Next, const CallBuffers &Later,
                bool MayForward = false) const;
  /// Whether this is a receive whose tiles a later send may take as they come.
  bool isUpstream() const;
  /// For such a receive: delivers the tiles in \p Memory that have come, and
  /// says whether that is all of them. Never blocks.
  bool deliverArrived(Interval Memory);
  /// Whether it does not know yet into which tiles its receive is cut.
  bool isUncut() const { return Provisional || DuesAreStale; }
  /// Whether this has yet to write into \p Memory.
  bool deliversInto(std::span<const Interval> Memory) const;
  /// Adds what this has yet to write to \p Into, each at the step of \p W by
  /// which it is there.
  void listDeliveries(const Work &W, Work &Into) const;
  /// A later call will overwrite \p Status, so this one need not write it.
  void supersede(const MPI_Status *Status);
  /// What this has yet to post in one direction, if later streams must wait.
  virtual std::optional<OrderConstraint> unposted(Direction Way) const = 0;
  /// Whether posting \p Mine now would overtake an earlier stream.
  bool wouldOvertake(Direction Way, const OrderConstraint &Mine) const;

  // What the loop is reordered by

  /// Whether each peer has its own block, which may leave before the others.
  virtual bool sendsInAnyOrder() const { return false; }
  /// The memory of remote tiles that are still awaited.
  std::vector<Interval> awaitedMemory() const;

  // For the report

  OverlapMeter &meter() { return Meter; }
  /// The program goes back to its work, or comes from \p Seconds of it.
  void beginStretch();
  void endStretch(double Seconds) { Meter.endStretch(Seconds, Issued); }
  /// Bytes overlapped if they were due only after step \p First, which is the
  /// step of the call unless given.
  Traffic received(std::optional<Step> First) const;

  const Site &site() const { return Setup.Where; }
  const Call &call() const { return Setup.Args; }
  const Settings &settings() const { return Setup.Options; }
  const Choice &choice() const { return Setup.Chosen; }
  const CallBuffers &buffers() const { return Data; }

protected:
  /// The subclass goes on to cut both sides into tiles.
  Stream(const StreamSetup &Setup, CallBuffers Data);

  /// The sides are staged, and no later stream has posted anything yet.
  virtual void begin() {}
  /// The tile's data is ready, or its destination is free. Must not block.
  virtual void start(Tile &T) = 0;
  /// Whether the transport can begin again from its tiles, by `rearm`.
  virtual bool rearms() const { return false; }
  virtual void rearm(MPI_Request /*Adopted*/) {}
  /// The transport is done with the tile.
  void finish(Tile &T);
  /// Counts bytes that have been posted to other ranks.
  void countSent(int64_t Bytes) { Meter.countSent(Bytes); }

  /// Starts the tiles that were held until earlier calls had received them.
  void startForwarded();
  /// Cuts the one receive block anew, now that its message is known.
  void recutReceive(int Peer, const TileHeader &Size);
  /// A block that a rank sends to itself in place need not move.
  void dropOwnBlocks();
  /// The step at which the plan starts \p T. Takes linear time.
  Step startOf(const Tile &T) const;

  RankInfo here() const { return Setup.Context->rankInfo(); }
  Side &side(Direction Way) {
    return Way == Direction::Out ? Data.Out : Data.In;
  }

  StreamSetup Setup;
  CallBuffers Data;
  /// What the call's status will say.
  std::optional<MPI_Status> Outcome;
  /// The receive's one tile only stands for a message of unknown size.
  bool Provisional = false;

private:
  const Tile &tileOf(const Event &E) const;
  Tile &tileOf(const Event &E);
  CallTiles tilesOf(PlacedTiles Sent, PlacedTiles Received) const;
  bool aliased() const;
  /// False where MPI itself receives into the program's buffer, in one piece.
  bool tiled() const { return Data.In.Copies != Staging::None; }
  void startReady(Step Now);
  void stageAtCall();
  void adoptReceiveBuffer(const Message &Real);
  void checkAtCall();
  bool receiveIsDue(Step Now) const;
  void skipCompleteTiles();
  void complete(Tile &T);
  void completeDues(Step Now);
  /// What an access must keep out of until \p T is complete.
  Interval reservedBy(const Tile &T, bool Writes) const;
  template <class Condition> void waitUntil(Condition Done);

  Plan Planned;
  size_t NextStart = 0, NextDue = 0; ///< Among the plan's events.
  /// The receive was cut anew, so the dues name tiles that are gone.
  bool DuesAreStale = false;

  const Work *Feeder = nullptr, *Consumer = nullptr;
  Step CallStep = 0;
  MPI_Status *Status = MPI_STATUS_IGNORE; ///< Until it is written.
  bool OpenedEarly = false, Begun = false, Issued = false, Complete = false;
  bool ErrorRaised = false;
  /// Set until `release`: the step through which the call is to be completed.
  std::optional<Step> Owed;

  bool Aliased = false;     ///< Some memory is both sent and received.
  bool Borrowed = false;    ///< The send buffer must not change after the call.
  bool SendsCopied = false; ///< All at once, and not each as it starts.
  bool Forwards = false;    ///< Some of what it sends has yet to arrive.

  /// The tiles that have started out and not arrived, and those that have come.
  size_t Leaving = 0, Arrived = 0;
  OverlapMeter Meter;
  std::optional<Checker> Check;
};

} // namespace shingle::runtime

#endif
