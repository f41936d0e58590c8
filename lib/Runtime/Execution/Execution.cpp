// The life of an execution, and the steps of a call that are the same in every
// role.
#include "Runtime/Execution/Execution.h"

#include "Runtime/Execution/Aggregator.h"
#include "Runtime/Execution/Consumer.h"
#include "Runtime/Execution/Finalize.h"
#include "Runtime/Execution/Producer.h"
#include "Runtime/Execution/Rounds.h"
#include "Runtime/Mpi/PerThread.h"

#include <algorithm>
#include <cassert>

namespace shingle::runtime {

struct Execution::Storage {
  Work Accesses;
  Description Builder;
  std::vector<PendingCall> Calls;

  using Pool = std::vector<std::unique_ptr<Storage>>;

  static Storage *take() {
    Pool &Spare = perThread<Pool>();
    if (Spare.empty()) {
      joinFinalize();
      return new Storage;
    }
    Storage *Taken = Spare.back().release();
    Spare.pop_back();
    return Taken;
  }
};

void Execution::Recycler::operator()(Storage *Used) const {
  perThread<Storage::Pool>().emplace_back(Used);
}

Execution::Execution(const Site &Where, void *&Slot)
    : Reused(Storage::take()), Slot(Slot), Where(Where),
      Memo(SiteMemo::of(Where)), Streams(StreamSet::ofThisThread()),
      Calls(Reused->Calls),
      Job(Where, Reused->Accesses, Reused->Builder, Streams, Calls),
      Timing(Where, Memo) {
  assert(!Slot && "the site has an execution under way");
  Slot = this;
}

Execution::~Execution() { Slot = nullptr; }

Execution &Execution::begin(const Site &Where, void *&Slot) {
  switch (Where.Role) {
  case SiteRole::Producer:
    return *new Producer(Where, Slot);
  case SiteRole::Consumer:
    return *new Consumer(Where, Slot);
  case SiteRole::Aggregator:
    return *new Aggregator(Where, Slot);
  case SiteRole::Rounds:
    return *new Rounds(Where, Slot);
  }
  std::abort();
}

void Execution::chain(Execution &Next) {
  const auto IsLink = [](const Site &Each) {
    return Each.Role == SiteRole::Producer || Each.Role == SiteRole::Consumer;
  };
  if (Where.Role == Next.Where.Role || !IsLink(Where) || !IsLink(Next.Where))
    fatal(Where, "shingle_chain needs a producer and a consumer");
  Chain.join(Next.Chain);
}

void Execution::finish() {
  Calls.cancelExpected();
  for (const PendingCall &Each : Calls.issued())
    if (Each.Transfer)
      Each.Transfer->release();
  Calls.completeIssued();
  Job.end();
  conclude();
  Chain.leave(fallbackReason());
  delete this;
}

int Execution::abandon(int Code) {
  if (Execution *Later = Chain.later())
    Later->finish();
  finish();
  return Code;
}

const char *Execution::fallbackReason() const {
  return Job.fallbackReason(Memo.WhyUndescribed);
}

// The work

bool Execution::mayStream() const {
  if (Auditor::enabled())
    return true;
  const auto Expected = Calls.expected();
  if (std::ranges::any_of(Expected, &PendingCall::streams))
    return true;
  if (!Expected.empty() && Expected.back().decided())
    return false;
  return !Memo.likelyToBlock() ||
         !std::ranges::all_of(Expected, [&](const PendingCall &Each) {
           return Memo.hasSeen(Each.Args);
         });
}

bool Execution::toggleDescription() {
  if (Job.phase() == SiteWork::Phase::Describing) {
    Job.endDescription();
    // A tile that has left ahead of its call cannot be taken back.
    if (!Job.accesses().Indexed.empty() &&
        (Where.Role != SiteRole::Consumer || Chain.later()))
      Job.doubt("only a consumer's indices can be inspected");
    if (Job.trusted())
      afterDescription();
    return false;
  }
  Timing.noteActivity();
  if (Job.phase() == SiteWork::Phase::Described || Job.inDoubt() ||
      !wantsDescription())
    return false;
  beforeDescription();
  Job.beginDescription();
  return true;
}

bool Execution::checkForDoubt() {
  Job.checkNewInvariants(callsBeforeInvariants());
  // The program will leave the description, and may be past its calls.
  if (Job.inDoubt())
    Calls.completeIssued();
  return Job.inDoubt();
}

StripScheduler *Execution::enterWork() {
  Job.leaveDescription();
  return Job.trusted() ? &Job.strips() : nullptr;
}

StripScheduler *Execution::enterLoop() {
  if (enterWork())
    beforeLoop();
  return enterWork();
}

// The calls

void Execution::expect(const Call &C) {
  if (Job.phase() == SiteWork::Phase::Describing)
    return Job.announce(C);
  Timing.noteActivity();
  Auditor::stopAny();
  PendingCall Expected(Where, Streams, C);
  Expected.BesideWork = true;
  Calls.addExpected(std::move(Expected));
}

int Execution::issue(const Call &Fresh, SiteWork *Consuming) {
  Timing.noteActivity();
  // The counts of one call may be what an earlier one receives.
  if (!Streams.empty())
    if (const CommContext *Context = CommContext::of(Fresh.Comm);
        Context && Streams.deliversInto(Fresh.arrayMemory(Context->rankInfo())))
      Streams.drain();
  Job.leaveDescription();
  if (Consuming)
    Consuming->leaveDescription();

  const bool WasExpected = !Calls.expected().empty();
  PendingCall &Next = WasExpected ? Calls.issueNext()
                                  : Calls.addIssued({Where, Streams, Fresh});
  if (WasExpected)
    Next.refresh(Fresh);
  Next.BesideWork |= Consuming != nullptr;
  if (!Next.decided()) {
    Next.decide(Memo, /*MayBlock=*/true);
    afterDecision(Next);
  }
  if (Next.timed())
    Timing.startClock();
  const bool Reported = Next.reported();
  const double Called = Reported ? MPI_Wtime() : 0;
  const int Code =
      repeat(Next) ? Next.Transfer->error() : perform(Next, Consuming);
  if (Reported)
    Next.CallSeconds = MPI_Wtime() - Called;
  if (Fresh.isRequest() && Code == MPI_SUCCESS)
    Unwaited.add(Next.Transfer.get(), Fresh.Request);
  return Code;
}

int Execution::waitForMatched(std::span<MPI_Request> Given,
                              MPI_Status *Statuses, bool Single) {
  SiteWork *Consuming = consumingWork();
  Unwaited.release();
  if (!Unwaited.holdsAll(Given)) {
    if (Consuming)
      Consuming->checkUnknownCall();
    Streams.drain();
  }
  if (Statuses && Consuming)
    Consuming->checkStatuses(
        {addressOf(Statuses), addressOf(Statuses + Given.size())});
  for (size_t I = 0; Statuses && I < Given.size(); ++I)
    Streams.supersedeStatus(&Statuses[I]);
  const int Code = Unwaited.wait(Given, Statuses, Single);
  finishIfDone();
  return Code;
}

int Execution::perform(PendingCall &Decided, SiteWork *Consuming) {
  assert(Decided.decided());
  const Call &C = Decided.Args;
  bool Overlaps = Consuming && Consuming->trusted();
  std::optional<CallBuffers> Data;
  if (Decided.Context && (Decided.streams() || Overlaps))
    Data.emplace(C, Decided.Context->rankInfo());
  if (Overlaps) {
    if (Data)
      Consuming->checkCall(*Data, C.Reduction);
    else
      Consuming->checkUnknownCall();
    Overlaps = Consuming->trusted();
  }
  if (Overlaps && Decided.streams() && !errorsAreFatal(C.Comm)) {
    Decided.FallbackReason =
        "the call may return an error, so it completes before it returns";
    Overlaps = false;
  }

  // Other ranks count on any stream but an ordinary one, overlap or not.
  if (!Decided.Transfer &&
      (!Decided.streams() ||
       (Decided.Wire == Protocol::Ordinary && !Overlaps))) {
    Streams.drain();
    Decided.meetPeers();
    return runOriginal(C);
  }

  assert(Data && "a call that streams is valid");
  Streams.supersedeStatus(C.Status);
  Streams.drainBefore(C, *Data,
                      /*MayForward=*/Decided.Wire == Protocol::Matched &&
                          mpi::operation(C.Op).Kind == mpi::Family::Send);
  if (!Decided.Transfer)
    Decided.open(std::move(*Data), /*MayBlock=*/true);
  Decided.meetPeers();
  Stream &Opened = *Decided.Transfer;
  const Step Now = Overlaps ? Consuming->strips().now() : 0;
  Opened.issue(C, Overlaps ? &Consuming->accesses() : nullptr, Now);
  Opened.completeThrough(Overlaps ? Now : Never);
  return Opened.error();
}

} // namespace shingle::runtime
