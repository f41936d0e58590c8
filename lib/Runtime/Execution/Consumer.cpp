// Leaves calls and requests to complete during the work.
#include "Runtime/Execution/Consumer.h"

#include "Runtime/Execution/Producer.h"

#include <utility>

namespace shingle::runtime {

Producer *Consumer::later() const {
  return static_cast<Producer *>(Chain.later());
}

bool Consumer::wantsDescription() const {
  const Execution *Caller = Chain.earlier() ? Chain.earlier() : this;
  return Caller->mayStream() ||
         (later() && !later()->calls().empty() && later()->mayStream());
}

std::span<const PendingCall> Consumer::callsBeforeInvariants() const {
  return Chain.earlier() ? Chain.earlier()->calls() : std::span<PendingCall>();
}

/// The producer's work is over. SHINGLE_CHECK must stop guarding its receive
/// buffers, since the description may load from them.
void Consumer::beforeDescription() {
  if (const Execution *Earlier = Chain.earlier())
    for (const PendingCall &Each : Earlier->calls())
      if (Each.Transfer)
        Each.Transfer->detach();
}

void Consumer::afterDescription() {
  if (!Chain.earlier() && !Job.audited() && Job.accesses().Indexed.empty())
    Before = Precedent::take(Where, Job.accesses());
}

bool Consumer::toggleSecondDescription() {
  if (Job.phase() == SiteWork::Phase::Describing) {
    Job.endDescription();
    Job.takeOverCalls();
    return false;
  }
  if (later() || LoopBegan)
    Job.doubt("the work is described anew where it cannot be");
  if (!Job.trusted())
    return false;
  Before.reset();
  Job.dropDescription();
  Job.beginDescription();
  return true;
}

/// By now the calls have all been made, so it is known what the loop waits for.
void Consumer::beforeLoop() {
  if (std::exchange(LoopBegan, true))
    return;
  if (!Before || !Before->holds() || Chain.earlier())
    Job.strips().putBoundaryLast();
  else
    Job.strips().startAtPace(Before->Pace);
  if (later())
    later()->openEarly(Job);
}

void Consumer::afterDecision(PendingCall &Next) {
  if (!Next.raced())
    return;
  if (!Turn) {
    Turn = Memo.Race.next(Next.size(), Next.reported());
    Timing.startClock();
  }
  Next.follow(*Turn);
}

std::unique_ptr<Stream> Consumer::formerStream(size_t Number,
                                               const PendingCall &Next) {
  if (!Before || LoopBegan || Chain.earlier())
    return nullptr;
  std::unique_ptr<Stream> Former =
      Before->streamFor(Number, Next, Job.strips().now());
  if (Former)
    Before->reorder(Job.accesses());
  return Former;
}

bool Consumer::repeat(PendingCall &Next) {
  if (!Before || !Before->holds() || !Next.streams() || !Job.trusted() ||
      !errorsAreFatal(Next.Args.Comm))
    return false;
  Next.Transfer = formerStream(Calls.issued().size() - 1, Next);
  if (!Next.Transfer)
    return false;
  Streams.supersedeStatus(Next.Args.Status);
  Streams.drainBefore(Next.Args, Next.Transfer->buffers());
  Next.Transfer->restart(Next.Args, Job.accesses(), MPI_REQUEST_NULL);
  Next.Transfer->completeThrough(Job.strips().now());
  return true;
}

void Consumer::conclude() {
  if (Turn)
    Turn->finish(MPI_Wtime() - Timing.startClock());
  Timing.closeConsumer(calls(), fallbackReason(),
                       Job.trusted() ? Job.strips().firstIteration()
                                     : std::optional(Never));
  if (!Before || !Job.trusted())
    return;
  Before->Pace = Job.strips().pace();
  Precedent::giveBack(Where, std::move(Before), Job.accesses(), calls());
}

int Consumer::call(const Call &Fresh) {
  const int Code = issue(Fresh, &Job);
  return Code == MPI_SUCCESS ? Code : abandon(Code);
}

void Consumer::takeOverLatest(CallList &From, Account &FromTiming,
                              const char *FallbackReason) {
  if (From.issued().back().timed())
    Timing.inheritFrom(FromTiming, FallbackReason);
  From.passLatestTo(Calls);
}

int Consumer::startRequest(const Call &C, MPI_Request *Request) {
  assert(C.Op == mpi::Op::Send || C.Op == mpi::Op::Recv);
  Timing.noteActivity();
  PendingCall New(Where.forRequests(), Streams, C);
  New.decide(Memo, /*MayBlock=*/true);
  afterDecision(New);
  Job.leaveDescription();
  if (!New.Context) {
    Job.checkUnknownCall();
    Streams.drain();
  } else if (Job.trusted() || !Streams.empty()) {
    const CallBuffers Data = New.buffers();
    Job.checkCall(Data, MPI_OP_NULL);
    Streams.drainBeforeRequest(C, Data);
  }

  const int Code = C.Op == mpi::Op::Send
                       ? C.Out.startSend(/*Synchronous=*/false, C.Comm, Request)
                       : startOriginalReceive(C.In, C.Comm, Request);
  if (Code != MPI_SUCCESS)
    return abandon(Code);
  Started.add(*Request, std::move(New));
  return Code;
}

template <class Waiter>
int Consumer::deferWait(std::span<MPI_Request> Requests, MPI_Status *Statuses,
                        Waiter Rest) {
  Timing.noteActivity();
  Job.leaveDescription();
  // Either all of the site's own requests are put off, or none is.
  std::vector<std::pair<MPI_Request *, PendingCall>> Own;
  bool Defer = true;
  for (size_t I = 0; I < Requests.size(); ++I) {
    if (std::optional<PendingCall> Found = Started.take(Requests[I])) {
      Found->Args.Status = Statuses ? &Statuses[I] : MPI_STATUS_IGNORE;
      Defer = Defer && Found->streams() && errorsAreFatal(Found->Args.Comm);
      Own.emplace_back(&Requests[I], std::move(*Found));
    } else if (Requests[I] != MPI_REQUEST_NULL) {
      Job.checkUnknownCall();
      Streams.drain();
    }
  }
  if (Statuses)
    Job.checkStatuses(
        {addressOf(Statuses), addressOf(Statuses + Requests.size())});
  Defer = Defer && Job.trusted();
  if (!Defer)
    Streams.drain();
  for (size_t I = 0; Statuses && I < Requests.size(); ++I)
    Streams.supersedeStatus(&Statuses[I]);

  for (auto &[Request, Waited] : Own) {
    if (Defer)
      Waited.Transfer = formerStream(Calls.issued().size(), Waited);
    if (Waited.Transfer) {
      Waited.Transfer->restart(Waited.Args, Job.accesses(),
                               std::exchange(*Request, MPI_REQUEST_NULL));
    } else if (Defer) {
      Waited.adopt(std::exchange(*Request, MPI_REQUEST_NULL));
      Waited.Transfer->issue(Waited.Args, &Job.accesses(), Job.strips().now());
    }
    Calls.addIssued(std::move(Waited));
  }
  const std::span<PendingCall> New = Calls.issued().last(Own.size());
  const bool Timed = !Defer && !New.empty() && New.back().reported();
  const double Called = Timed ? MPI_Wtime() : 0;
  const int Code = Rest();
  if (Timed)
    New.back().CallSeconds = MPI_Wtime() - Called;
  if (Defer)
    for (const PendingCall &Each : New)
      Each.Transfer->completeThrough(Job.strips().now());
  return Code == MPI_SUCCESS ? Code : abandon(Code);
}

int Consumer::wait(MPI_Request *Request, MPI_Status *Status) {
  return deferWait({Request, 1}, Status == MPI_STATUS_IGNORE ? nullptr : Status,
                   [&] { return MPI_Wait(Request, Status); });
}

int Consumer::waitAll(std::span<MPI_Request> Requests, MPI_Status *Statuses) {
  return deferWait(
      Requests, Statuses == MPI_STATUSES_IGNORE ? nullptr : Statuses,
      [&] { return MPI_Waitall(Requests.size(), Requests.data(), Statuses); });
}

} // namespace shingle::runtime
