// Decides which side of a call needs a copy, asks for a plan, and follows it.
#include "Runtime/Stream/Stream.h"

#include "Runtime/Schedule/IntervalIndex.h"
#include "Runtime/Stream/StreamSet.h"

#include <cassert>
#include <utility>

namespace shingle::runtime {

bool OrderConstraint::collides(const OrderConstraint &Other) const {
  return Comm == Other.Comm &&
         (Peer == Other.Peer || Peer == MPI_ANY_SOURCE ||
          Other.Peer == MPI_ANY_SOURCE) &&
         (Tag == Other.Tag || Tag == MPI_ANY_TAG || Other.Tag == MPI_ANY_TAG);
}

Stream::Stream(const StreamSetup &Setup, CallBuffers Data)
    : Setup(Setup), Data(std::move(Data)), Meter(Setup.Options.Report) {
  assert(Setup.Chosen.streams());
  Setup.Streams.add(*this);
  if (Setup.Options.Check)
    Check.emplace(Setup.Where, this->Data);
}

Stream::~Stream() {
  if (joined())
    Setup.Streams.remove(*this);
}

const Tile &Stream::tileOf(const Event &E) const {
  const Side &S = E.Way == Direction::Out ? Data.Out : Data.In;
  const size_t Index = S.Blocks[E.Block].FirstTile + E.Number;
  assert(Index < S.Tiles.size());
  return S.Tiles[Index];
}

Tile &Stream::tileOf(const Event &E) {
  return const_cast<Tile &>(std::as_const(*this).tileOf(E));
}

CallTiles Stream::tilesOf(PlacedTiles Sent, PlacedTiles Received) const {
  return {std::move(Sent), std::move(Received), here().Rank, here().Ranks};
}

bool Stream::aliased() const { return Data.Out.overlaps(Data.In); }

// Before the call

void Stream::feedFrom(const Work &W, std::span<const Interval> Occupied) {
  assert(!OpenedEarly && !Issued);
  Feeder = &W;
  OpenedEarly = true;
  Meter.beginOverlap();
  Data.Out.stageIfGapped();
  if (Check && tiled())
    Data.Out.stage();

  // Tiles are received at once, into a copy if the work needs the buffer. A
  // whole message has no copy, and waits for the buffer instead.
  const std::vector<Interval> Receiving = Data.In.blockMemory();
  const bool Unavailable =
      Setup.Args.In.Buffer == laterBuffer() || anyOverlap(Occupied, Receiving);
  if (tiled()) {
    const bool InUse =
        Unavailable || aliased() ||
        std::ranges::any_of(lastTouches(W, Receiving, Touch::Any),
                            [](Step S) { return S >= 0; });
    Data.In.stageIfGapped();
    if (InUse || Check)
      Data.In.stage();
    if (Check && !InUse)
      Check->watchReceives();
  }
  Planned.Starts = planStarts(
      tilesOf(Data.Out.placedTiles(),
              tiled() ? PlacedTiles{Data.In.Tiles} : Data.In.placedTiles()),
      W, Setup.Streams.deliveries(W),
      Unavailable ? ReceiveBuffer::NotBeforeCall : ReceiveBuffer::Available);
}

void Stream::startThrough(Step Now) {
  if (!std::exchange(Begun, true))
    begin();
  startReady(Now);
  advance();
}

void Stream::startForwarded() {
  if (Forwards)
    startReady(Never);
}

void Stream::startReady(Step Now) {
  // A consumer copies all that it sends at once, during which the first tiles
  // should travel.
  constexpr int64_t BytesPerPoll = 128 << 10;
  const bool Polls = Consumer && !Forwards && !SendsCopied && Data.Out.staged();
  int64_t Copied = 0;
  const std::vector<Event> &Starts = Planned.Starts.Events;
  while (NextStart < Starts.size() && Starts[NextStart].At <= Now) {
    Tile &T = tileOf(Starts[NextStart]);
    if (Forwards && !Setup.Streams.deliverArrived(*this, Data.Out.memory(T)))
      return;
    ++NextStart;
    if (T.Way == Direction::Out) {
      if (Check)
        Check->noteSent(T);
      if (!SendsCopied)
        Data.Out.copy(T);
      ++Leaving;
    }
    T.State = Tile::Started;
    start(T);
    Copied += Polls && T.Way == Direction::Out ? T.Packed.size() : 0;
    if (Copied >= BytesPerPoll) {
      Copied = 0;
      Progress::ofThisThread().poll();
    }
  }
}

Step Stream::nextStart() const {
  const std::vector<Event> &Starts = Planned.Starts.Events;
  return NextStart < Starts.size() ? Starts[NextStart].At : Never;
}

Step Stream::startOf(const Tile &T) const {
  const auto Found =
      std::ranges::find_if(Planned.Starts.Events, [&](const Event &E) {
        return E.Way == T.Way && E.Block == T.Block && E.Number == T.Number;
      });
  assert(Found != Planned.Starts.Events.end());
  return Found->At;
}

void Stream::detach() {
  Feeder = nullptr;
  Meter.endOverlap();
  if (Check)
    Check->stopWatching();
}

// The call

void Stream::stageAtCall() {
  // What has not come cannot be copied, so the work waits until it has left.
  const bool Rewritten =
      Consumer && !Forwards &&
      std::ranges::any_of(firstTouches(*Consumer, Data.Out.blockMemory(),
                                       Touch::Write, {CallStep, Never}),
                          [](Step S) { return S != Never; });
  Data.Out.stageIfGapped();
  if (Rewritten || (Aliased && tiled()))
    Data.Out.stage();
  // A check makes a copy of its own, and verifies what would have been sent
  // without one.
  Borrowed = Forwards || !Data.Out.staged();
  if (Check && tiled())
    Data.Out.stage();
  Data.In.stageIfGapped();
  if (Check)
    Data.In.stage();

  if (Aliased && Data.Out.staged()) {
    // The first receive may land on any of the data.
    for (const Tile &T : Data.Out.Tiles)
      Data.Out.copy(T);
    SendsCopied = true;
  }
}

/// The receive buffer did not exist when the stream was opened.
void Stream::adoptReceiveBuffer(const Message &Real) {
  for (Block &B : Data.In.Blocks) {
    B.Base += addressOf(Real.Buffer) - addressOf(laterBuffer());
    // The root of a scatter turns out to use MPI_IN_PLACE. Its own block is in
    // the copy already, so that is delivered to where it came from.
    if (Real.inPlace()) {
      Data.In.Type = Data.Out.Type;
      B.Base = Data.Out.blockFor(here().Rank).Base;
    }
  }
}

void Stream::checkAtCall() {
  // Reductions that round may differ from the original, whatever the tiles.
  if (tiled() && !isPointToPoint(Setup.Args.Op) && !Setup.Args.mayRound())
    Check->compareWith(Setup.Args);
  if (Consumer && tiled())
    Check->watchReceives();
}

void Stream::issue(const Call &Fresh, const Work *W, Step Now) {
  assert(!Issued && Fresh.Op == Setup.Args.Op);
  detach();
  Forwards = tiled() && Setup.Streams.hasUpstream(Data.Out);
  assert((!Forwards || Data.In.Tiles.empty()) && "only a send forwards");
  if (Fresh.isRequest())
    Owed = Now;
  Issued = true;
  Consumer = W;
  CallStep = Now;
  Status = Fresh.Status;
  if (OpenedEarly && Setup.Args.In.Buffer == laterBuffer())
    adoptReceiveBuffer(Fresh.In);
  Setup.Args = Fresh;
  Aliased = aliased();

  if (OpenedEarly) {
    Borrowed = Forwards || !Data.Out.staged() || (Check && !Aliased);
  } else {
    stageAtCall();
    Planned.Starts = planStarts(tilesOf({Data.Out.Tiles}, {Data.In.Tiles}));
  }
  if (Check)
    for (const Tile &T : Data.Out.Tiles)
      if (T.State != Tile::Waiting && (tiled() || !Aliased))
        Check->verifySent(T);
  startThrough(Never);
  if (Check)
    checkAtCall();
  replanDues();
}

// After the call

void Stream::replanDues() {
  Planned.Dues = planDues(
      tilesOf(Borrowed ? Data.Out.placedTiles() : PlacedTiles{Data.Out.Tiles},
              Data.In.placedTiles()),
      Consumer, CallStep);
  Planned.StatusDue = planDue(memoryOf(Status), Consumer, CallStep);
  DuesAreStale = false;
  NextDue = 0;
  skipCompleteTiles();
}

void Stream::skipCompleteTiles() {
  const std::vector<Event> &Dues = Planned.Dues.Events;
  while (NextDue < Dues.size() && tileOf(Dues[NextDue]).State == Tile::Complete)
    ++NextDue;
}

bool Stream::receiveIsDue(Step Now) const {
  const std::vector<Event> &Dues = Planned.Dues.Events;
  for (size_t I = NextDue; I < Dues.size() && Dues[I].At <= Now; ++I)
    if (Dues[I].Way == Direction::In)
      return true;
  return Planned.StatusDue <= Now;
}

template <class Condition> void Stream::waitUntil(Condition Done) {
  if (!Done())
    Meter.timeWait([&] {
      Progress::ofThisThread().waitUntil(Done, Setup.Where,
                                         Setup.Options.patience());
    });
}

void Stream::complete(Tile &T) {
  if (T.State == Tile::Complete)
    return;
  const bool Receiving = T.Way == Direction::In;
  // Delivering the tile would overwrite data that is still being sent.
  if (Receiving && Aliased && !Data.Out.staged()) {
    for (Tile &Sending : Data.Out.Tiles)
      complete(Sending);
    Aliased = false;
  }
  waitUntil([&] { return T.State == Tile::Moved; });
  T.State = Tile::Complete;
  if (Check && Receiving)
    Check->beforeDelivery(T);
  if (Receiving)
    Data.In.copy(T);
  if (Check && Receiving)
    Check->afterDelivery(T);
  else if (Check && Borrowed && !Aliased)
    Check->verifySent(T);
}

void Stream::writeStatus(MPI_Status &Into) {
  waitUntil([&] { return Outcome.has_value(); });
  // Only the calls that complete several requests set the error field.
  const int Untouched = Into.MPI_ERROR;
  Into = *Outcome;
  Into.MPI_ERROR = Untouched;
}

void Stream::release() {
  if (const auto Through = std::exchange(Owed, std::nullopt))
    completeThrough(*Through);
}

void Stream::completeDues(Step Now) {
  // A peer may need the program's next request before it can complete this one.
  if (Owed) {
    Owed = std::max(*Owed, Now);
    return;
  }
  if (Provisional && receiveIsDue(Now))
    waitUntil([&] { return !Provisional; });
  if (DuesAreStale)
    replanDues();

  // With everything posted and nothing else to serve, one MPI_Waitall will do.
  Progress &All = Progress::ofThisThread();
  if (Now == Never && !Check && Setup.Streams.size() == 1 &&
      InFlight == All.requests() && !Data.In.staged() && !needsPolling() &&
      !unposted(Direction::Out) && !unposted(Direction::In))
    Meter.timeWait([&] { All.waitForAll(); });

  const std::vector<Event> &Dues = Planned.Dues.Events;
  while (NextDue < Dues.size() && Dues[NextDue].At <= Now) {
    complete(tileOf(Dues[NextDue]));
    // While an MPI_Sendrecv waits for its send, the control message for its
    // receive may come, and the receive is then cut anew.
    if (DuesAreStale)
      replanDues();
    else
      skipCompleteTiles();
  }
  if (Status != MPI_STATUS_IGNORE && Planned.StatusDue <= Now)
    writeStatus(*std::exchange(Status, MPI_STATUS_IGNORE));
  if (Now == Never) {
    waitUntil([&] { return InFlight == 0; });
    Complete = true;
  }
  if (Error != MPI_SUCCESS && !std::exchange(ErrorRaised, true))
    MPI_Comm_call_errhandler(Setup.Args.Comm, Error);
}

// For accesses that the plan knew nothing of

void Stream::followNewWork() {
  CallStep = 0;
  replanDues();
  // The report must not take these for overlapped with the new work.
  for (Event &E : Planned.Dues.Events)
    if (tileOf(E).State == Tile::Complete)
      E.At = CallStep;
}

bool Stream::hasArrived() const {
  return Issued && !Provisional && InFlight == 0 && Leaving == 0 &&
         Arrived >= Data.In.Tiles.size();
}

Interval Stream::reservedBy(const Tile &T, bool Writes) const {
  if (T.State == Tile::Complete)
    return {};
  return T.Way == Direction::In ? Data.In.memory(T)
         : Writes && Borrowed   ? Data.Out.memory(T)
                                : Interval();
}

void Stream::listConflicts(Interval Memory, bool Writes,
                           std::vector<Interval> &Into) const {
  if (memoryOf(Status).overlaps(Memory))
    Into.push_back(memoryOf(Status));
  if (!Data.In.overlaps(Memory) &&
      !(Writes && Borrowed && Data.Out.overlaps(Memory)))
    return;
  for (const Side *S : {&Data.In, &Data.Out})
    for (const Tile &T : S->Tiles)
      if (const Interval Held = reservedBy(T, Writes); Held.overlaps(Memory))
        Into.push_back(Held);
}

void Stream::resolveConflicts(Interval Memory, bool Writes, Step Now) {
  // The tiles must not be cut anew under the loop below.
  waitUntil([&] { return !Provisional; });
  if (DuesAreStale)
    replanDues();
  for (Event &E : std::span(Planned.Dues.Events).subspan(NextDue))
    if (reservedBy(tileOf(E), Writes).overlaps(Memory)) {
      E.At = Now;
      complete(tileOf(E));
    }
  skipCompleteTiles();
  if (memoryOf(Status).overlaps(Memory))
    writeStatus(*std::exchange(Status, MPI_STATUS_IGNORE));
}

// The same call again

bool Stream::mayRestart() const {
  return rearms() && Complete && Error == MPI_SUCCESS && Consumer &&
         !OpenedEarly && !Check && !Data.Out.staged() && !Data.In.staged() &&
         !aliased();
}

void Stream::suspend() {
  assert(Complete && InFlight == 0);
  Setup.Streams.remove(*this);
  leave();
}

bool Stream::mayCarry(const Site &Where, const Call &Fresh,
                      const CommContext *Context, Step Now) const {
  // The handle of a datatype that was freed may stand for another.
  const auto Same = [](const Message &Old, const Message &New, const Side &S) {
    return Old.Buffer == New.Buffer && Old.Count == New.Count &&
           Old.Type == New.Type && Old.Peer == New.Peer &&
           (!S.Type || S.Type == Layout::of(New.Type));
  };
  const Call &Old = Setup.Args;
  return &Where == &Setup.Where && Context == Setup.Context &&
         Now == CallStep && Old.Op == Fresh.Op && Old.Status == Fresh.Status &&
         Same(Old.Out, Fresh.Out, Data.Out) && Same(Old.In, Fresh.In, Data.In);
}

void Stream::restart(const Call &Fresh, const Work &W, MPI_Request Adopted) {
  join();
  Setup.Streams.add(*this);
  Setup.Args = Fresh;
  Consumer = &W;
  Status = Fresh.Status;
  Outcome.reset();
  Meter = OverlapMeter(Meter.timed());
  Begun = Complete = false;
  NextStart = NextDue = Leaving = Arrived = 0;
  for (Side *S : {&Data.Out, &Data.In})
    for (Tile &T : S->Tiles)
      T.State = Tile::Waiting;
  rearm(Adopted);
  startThrough(Never);
  if (Planned.Dues.Iterations != W.Runs)
    return replanDues();
  Planned.StatusDue = planDue(memoryOf(Status), Consumer, CallStep);
}

// For transports

void Stream::finish(Tile &T) {
  assert(T.State != Tile::Complete);
  Leaving -= T.Way == Direction::Out && T.State == Tile::Started;
  Arrived += T.Way == Direction::In && T.State < Tile::Moved;
  T.State = Tile::Moved;
}

void Stream::dropOwnBlocks() {
  if (!Setup.Args.Out.inPlace() && !Setup.Args.In.inPlace())
    return;
  for (Side *S : {&Data.Out, &Data.In})
    for (Block &B : S->Blocks)
      if (B.Peer == here().Rank)
        B.Bytes = 0;
}

void Stream::recutReceive(int Peer, const TileHeader &Size) {
  assert(Provisional && Data.In.Blocks.size() == 1);
  const bool Watched = Check && Check->stopWatching();
  Data.In.Blocks[0].Peer = Peer;
  Data.In.Blocks[0].Bytes = Size.Bytes;
  if (Size.TileBytes > 0)
    Data.In.cut(Size.cut());
  else
    Data.In.leaveWhole();
  for (Tile &T : Data.In.Tiles)
    T.State = Tile::Started;
  if (Watched)
    Check->watchReceives();
  Provisional = false;
  DuesAreStale = Issued;
}

// Order among streams

bool Stream::wouldOvertake(Direction Way, const OrderConstraint &Mine) const {
  return Setup.Streams.wouldOvertake(*this, Way, Mine);
}

bool Stream::deliversInto(std::span<const Interval> Memory) const {
  if (Complete || Memory.empty())
    return false;
  std::vector<Interval> Pending = Data.In.blockMemory();
  Pending.push_back(memoryOf(Status));
  return anyOverlap(Pending, Memory);
}

void Stream::listDeliveries(const Work &W, Work &Into) const {
  const auto Add = [&](Interval Memory, Step Due) {
    Due = std::min(Due, 2 * Horizon);
    if (!Memory.empty())
      Into.Accesses.push_back(
          {{Memory.Begin, Memory.size(), 0, {Due, Due + 1}}, true});
  };
  const auto AddTile = [&](const Tile &T, Step Due) {
    if (T.Way == Direction::In && T.State != Tile::Complete)
      Add(Data.In.memory(T), Due);
  };
  Add(memoryOf(Status), Never);
  if (Consumer == &W && !Provisional && !DuesAreStale)
    for (const Event &E : Planned.Dues.Events)
      AddTile(tileOf(E), E.At);
  else
    for (const Tile &T : Data.In.Tiles)
      AddTile(T, Never);
}

bool Stream::isUpstream() const {
  return Issued && !Complete && !Owed && Setup.Args.Op == mpi::Op::Recv &&
         tiled();
}

bool Stream::deliverArrived(Interval Memory) {
  assert(isUpstream());
  for (Tile &T : Data.In.Tiles) {
    if (T.State == Tile::Complete || !Data.In.memory(T).overlaps(Memory))
      continue;
    if (T.State != Tile::Moved)
      return false;
    complete(T);
  }
  return true;
}

bool Stream::precedes(const Call &Next, const CallBuffers &Later,
                      bool MayForward) const {
  if (Complete)
    return false;
  const Interval Pending = memoryOf(Status);
  return Setup.Args.orders(Next) || Later.writes(Data.In) ||
         Later.writes(Pending) ||
         (!(MayForward && isUpstream()) && Data.In.overlaps(Later.Out)) ||
         Later.Out.overlaps(Pending) || (Borrowed && Later.writes(Data.Out));
}

void Stream::supersede(const MPI_Status *Overwritten) {
  if (Status == Overwritten) {
    Status = MPI_STATUS_IGNORE;
    Planned.StatusDue = Never;
  }
}

std::vector<Interval> Stream::awaitedMemory() const {
  std::vector<Interval> Memory;
  for (const Tile &T : Data.In.Tiles)
    if (T.State != Tile::Complete && Data.In.blockOf(T).Peer != here().Rank)
      Memory.push_back(Data.In.memory(T));
  return Memory;
}

// For the report

void Stream::beginStretch() {
  if (!Complete)
    Meter.beginStretch(Leaving > 0 ||
                       (Issued && Arrived < Data.In.Tiles.size()));
}

Traffic Stream::received(std::optional<Step> First) const {
  assert(!DuesAreStale);
  Traffic Got;
  for (const Event &E : Planned.Dues.Events)
    if (E.Way == Direction::In && Data.In.Blocks[E.Block].Peer != here().Rank) {
      const int64_t Bytes = tileOf(E).Packed.size();
      Got.Bytes += Bytes;
      Got.Overlapped += E.At > First.value_or(CallStep) ? Bytes : 0;
    }
  return Got;
}

} // namespace shingle::runtime
