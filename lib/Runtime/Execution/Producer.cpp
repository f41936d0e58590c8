// Opens expected calls ahead of the program, as far as that cannot be told from
// making them in their place.
#include "Runtime/Execution/Producer.h"

#include "Runtime/Execution/Consumer.h"
#include "Runtime/Schedule/IntervalIndex.h"

#include <algorithm>

namespace shingle::runtime {

Consumer *Producer::later() const {
  return static_cast<Consumer *>(Chain.later());
}

bool Producer::wantsDescription() const {
  return !Chain.earlier() && !calls().empty() && mayStream();
}

/// The invariants include the arguments of each call, which the program loads
/// after it has made the calls before.
std::span<const PendingCall> Producer::callsBeforeInvariants() const {
  return calls().first(calls().empty() ? 0 : calls().size() - 1);
}

void Producer::afterDescription() {
  if (!Handed)
    return openEarly(Job);
  Handed->offer(Job.accesses());
  Job.dropDescription();
}

bool Producer::toggleSecondDescription() {
  if (!Handed || Job.inDoubt() || Job.phase() == SiteWork::Phase::Described)
    return false;
  if (Job.phase() == SiteWork::Phase::Undescribed) {
    Job.beginDescription();
    return true;
  }
  Job.description()->calledFrom(Handed->Caller);
  Job.endDescription();
  if (Job.trusted() && Job.accesses().Indexed.empty())
    openEarly(Job);
  return false;
}

const char *Producer::fallbackReason() const {
  if (const Execution *Earlier = Chain.earlier())
    return Earlier->fallbackReason();
  if (Handed && !Job.inDoubt() && Job.phase() == SiteWork::Phase::Undescribed)
    return "the function with the loop was not rewritten for the site: compile "
           "its file, too, with --project";
  return Chain.inheritedReason() ? Chain.inheritedReason()
                                 : Execution::fallbackReason();
}

/// Finds the memory of the leading calls whose arguments and data can be
/// trusted this early. An earlier call may spoil both:
///
///   MPI_Alltoall(sent, 1, MPI_INT, counts, 1, MPI_INT, comm);  // resolved
///   MPI_Alltoallv(..., counts, ...);  // not, nor any after it
std::vector<CallBuffers> Producer::resolveExpected(SiteWork &Feeding) {
  const Work &W = Feeding.accesses();
  std::vector<CallBuffers> Resolved;
  std::vector<Interval> Received;
  for (PendingCall &Each : Calls.expected()) {
    const Call &C = Each.Args;
    const CommContext *Context = CommContext::of(C.Comm);
    if (!Context)
      break;
    const RankInfo Here = Context->rankInfo();
    const std::vector<Interval> Arrays = C.arrayMemory(Here);
    if (anyOverlap(Arrays, Received) || anyOverlap(Arrays, W.Variables) ||
        Streams.deliversInto(Arrays) ||
        std::ranges::any_of(lastTouches(W, Arrays, Touch::Write),
                            [](Step S) { return S >= 0; })) {
      Each.FallbackReason =
          "the counts or displacements may change before the call";
      break;
    }
    if (!C.valid(Here))
      break;
    CallBuffers Data(C, Here);
    Feeding.checkCall(Data, C.Reduction);
    if (!Feeding.trusted())
      return {};
    const bool UnknownTarget = C.In.Buffer == laterBuffer() &&
                               (!Data.In.Blocks.empty() || C.Out.inPlace());
    if (C.Out.Buffer == laterBuffer() || (UnknownTarget && C.Out.inPlace()) ||
        anyOverlap(Data.Out.blockMemory(), Received)) {
      Each.FallbackReason =
          "the data to send is there only after an earlier call";
      break;
    }
    const std::vector<Interval> Written = Data.written();
    Received.insert(Received.end(), Written.begin(), Written.end());
    Resolved.push_back(std::move(Data));
    if (UnknownTarget)
      break;
  }
  return Resolved;
}

/// Returns whether the call after \p Next may be opened too.
bool Producer::openOne(PendingCall &Next, CallBuffers Data, SiteWork &Feeding,
                       const Backlog &Before) {
  if (Before.holdsBack(Next.Args))
    return false;
  const bool First = Before.Calls.empty();
  // A peer may be waiting for a file of the work's before it comes here.
  const bool MayBlock = First && Feeding.accesses().FileSteps.empty();
  Next.decide(Memo, MayBlock);
  if (!Next.decided())
    return false;
  Next.Expected = std::make_unique<CallBuffers>(std::move(Data));
  // This may wait, which an open stream must not do before it has a plan.
  Streams.learnDeliveries(Feeding.accesses(), Next.Expected->Out);
  const bool Fatal = errorsAreFatal(Next.Args.Comm);
  if (Next.streams() && (Fatal || Next.Wire != Protocol::Ordinary))
    Next.open(Next.buffers(), MayBlock);

  if (Stream *Opened = Next.Transfer.get()) {
    if (First && Opened->sendsInAnyOrder())
      Feeding.strips().putOwnBlockLast(Next.Expected->Out.blockMemory(),
                                       Next.Context->rankInfo().Rank);
    Opened->feedFrom(Feeding.accesses(), Before.Memory);
    Opened->startThrough(Feeding.strips().now());
  } else if (Next.streams() || !isCollective(Next.Wire)) {
    // Only a blocking collective may be passed: no stream can match it.
    return false;
  }
  // If this call returns an error, the next may never be made.
  return Fatal;
}

void Producer::openEarly(SiteWork &Feeding) {
  assert(Feeding.trusted());
  // Only receives that were posted ahead of the work may have been made.
  if (!std::ranges::all_of(Calls.issued(), &Call::isRequest,
                           &PendingCall::Args))
    return;
  Backlog Before = Streams.backlog();
  auto Next = Calls.expected().begin();
  for (CallBuffers &Data : resolveExpected(Feeding)) {
    if (!openOne(*Next, std::move(Data), Feeding, Before))
      break;
    Before.add(Next->Args, *Next->Expected);
    ++Next;
  }
  for (PendingCall &Each : Calls.expected())
    if (!Each.Transfer && !Each.FallbackReason && Feeding.trusted())
      Each.FallbackReason = "the call had to wait for an earlier one";
}

int Producer::call(const Call &Fresh) {
  Consumer *Later = later();
  // The work ends with the first call, and so does its audit.
  if (!Later || !Later->work().audited())
    Auditor::stopAny();
  const int Code = issue(Fresh, consumingWork());
  if (Later)
    Later->takeOverLatest(Calls, Timing, fallbackReason());
  if (Code != MPI_SUCCESS)
    return abandon(Code);
  finishIfDone();
  return Code;
}

SiteWork *Producer::consumingWork() {
  return later() ? &later()->work() : nullptr;
}

void Producer::finishIfDone() {
  if (Calls.expected().empty() && Unwaited.empty())
    finish();
}

void Producer::conclude() { Timing.closeProducer(calls(), fallbackReason()); }

} // namespace shingle::runtime
