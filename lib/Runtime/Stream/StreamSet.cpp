// Keeps a thread's streams in the program's order.
#include "Runtime/Stream/StreamSet.h"

#include "Runtime/Mpi/PerThread.h"
#include "Runtime/Mpi/TimedCollective.h"

#include <algorithm>
#include <cassert>

namespace shingle::runtime {

void Backlog::add(const Call &C, const CallBuffers &Data) {
  Calls.push_back(&C);
  for (const std::vector<Interval> &More :
       {Data.Out.blockMemory(), Data.written()})
    Memory.insert(Memory.end(), More.begin(), More.end());
}

bool Backlog::holdsBack(const Call &Next) const {
  return std::ranges::any_of(
      Calls, [&](const Call *Before) { return Before->orders(Next); });
}

StreamSet &StreamSet::ofThisThread() { return perThread<StreamSet>(); }

template <class Test> void StreamSet::drainIf(Test MustComplete) {
  for (Stream *S : Streams)
    if (S->issued() && MustComplete(*S))
      S->completeThrough(Never);
}

void StreamSet::drain() {
  drainIf([](const Stream &) { return true; });
}

void StreamSet::drainBefore(const Call &Next, const CallBuffers &Data,
                            bool MayForward) {
  drainIf([&](const Stream &S) { return S.precedes(Next, Data, MayForward); });
}

void StreamSet::drainBeforeRequest(const Call &Next, const CallBuffers &Data) {
  const bool Sends = Next.Op == mpi::Op::Send;
  // A receive with any tag sees the order of sends with different tags.
  const OrderConstraint Mine =
      Sends ? OrderConstraint{Next.Comm, Next.Out.Peer}
            : OrderConstraint{Next.Comm, Next.In.Peer, Next.In.Tag};
  drainIf([&](const Stream &S) {
    const auto Theirs = S.unposted(Sends ? Direction::Out : Direction::In);
    return S.precedes(Next, Data) || (Theirs && Theirs->collides(Mine));
  });
}

void StreamSet::supersedeStatus(const MPI_Status *Status) {
  for (Stream *S : Streams)
    if (S->issued())
      S->supersede(Status);
}

bool StreamSet::deliversInto(std::span<const Interval> Memory) const {
  return std::ranges::any_of(Streams, [&](const Stream *S) {
    return S->issued() && S->deliversInto(Memory);
  });
}

/// A rank that blocked with tiles unposted would starve one that has fallen
/// back, and is still in the collective. So the barrier must drive the streams.
/// Only its non-blocking form can, and that matches no other. The ranks choose
/// alike, since each has a stream for a collective, complete or not, if any
/// has.
int StreamSet::barrier(MPI_Comm Comm) {
  for (const Stream *S : Streams)
    if (S->issued() && S->call().Comm == Comm &&
        S->site().protocolOf(S->call().Op) == Protocol::Collective)
      return TimedCollective(S->site(), S->settings().patience(),
                             [&](MPI_Request *Request) {
                               return MPI_Ibarrier(Comm, Request);
                             })
          .error();
  drain();
  return MPI_Barrier(Comm);
}

bool StreamSet::hasUpstream(const Side &Sent) const {
  return std::ranges::any_of(Streams, [&](const Stream *S) {
    return S->isUpstream() && S->buffers().In.overlaps(Sent);
  });
}

bool StreamSet::deliverArrived(const Stream &Own, Interval Memory) {
  return std::all_of(
      Streams.begin(), std::ranges::find(Streams, &Own),
      [&](Stream *S) { return !S->isUpstream() || S->deliverArrived(Memory); });
}

void StreamSet::learnDeliveries(const Work &W, const Side &Sent) {
  for (Stream *S : Streams)
    if (S->consumer() == &W && S->isUncut() && S->buffers().In.overlaps(Sent))
      S->completeThrough(W.LoopSteps.Begin);
}

Backlog StreamSet::backlog() const {
  Backlog Pending;
  for (const Stream *S : Streams)
    if (!S->isComplete())
      Pending.add(S->call(), S->buffers());
  return Pending;
}

Work StreamSet::deliveries(const Work &W) const {
  Work Deliveries;
  for (const Stream *S : Streams)
    if (S->issued())
      S->listDeliveries(W, Deliveries);
  return Deliveries;
}

bool StreamSet::wouldOvertake(const Stream &Own, Direction Way,
                              const OrderConstraint &Mine) const {
  for (const Stream *Earlier : Streams) {
    if (Earlier == &Own)
      return false;
    if (const auto Theirs = Earlier->unposted(Way);
        Theirs && Theirs->collides(Mine))
      return true;
  }
  assert(false && "the stream belongs to another thread");
  return false;
}

const Stream *StreamSet::firstUnissued() const {
  const auto Found = std::ranges::find_if_not(Streams, &Stream::issued);
  return Found == Streams.end() ? nullptr : *Found;
}

void StreamSet::detachFrom(const Work &W) {
  for (Stream *S : Streams)
    if (S->feeder() == &W)
      S->detach();
}

bool StreamSet::anyTimed() const {
  for (Stream *S : Streams)
    if (S->meter().timed())
      return true;
  return false;
}

void StreamSet::pauseWork() {
  if (!anyTimed())
    return;
  const double Worked = MPI_Wtime() - WorkBegan;
  for (Stream *S : Streams)
    S->endStretch(Worked);
}

void StreamSet::resumeWork() {
  if (!anyTimed())
    return;
  for (Stream *S : Streams)
    S->beginStretch();
  WorkBegan = MPI_Wtime();
}

} // namespace shingle::runtime
