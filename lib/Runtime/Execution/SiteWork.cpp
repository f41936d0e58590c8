// The run-time checks of a description against the calls beside it.
#include "Runtime/Execution/SiteWork.h"

#include "Runtime/Schedule/IntervalIndex.h"

#include <algorithm>

namespace shingle::runtime {

static constexpr const char *ReceivesInvariant =
    "a call receives into memory that subscripts or arguments use";
static constexpr const char *UnknownBuffers =
    "a call with unknown buffers may change subscripts or arguments";

SiteWork::SiteWork(const Site &Where, Work &Job, Description &Builder,
                   StreamSet &Streams, const CallList &Calls)
    : Where(Where), Job(Job), Builder(Builder), Streams(Streams), Calls(Calls),
      Strips(Job, Streams) {
  Job.Doubt = nullptr;
}

const char *SiteWork::fallbackReason(const char *Undescribed) const {
  if (Job.Doubt)
    return Job.Doubt;
  if (Now != Phase::Described)
    return Undescribed ? Undescribed : "no work was described";
  return Strips.uncut() ? "a dependence keeps the loops from advancing together"
                        : nullptr;
}

void SiteWork::beginDescription() {
  assert(Now == Phase::Undescribed && !inDoubt());
  Auditor::stopAny();
  Now = Phase::Describing;
  Builder.open(Job);
  if (Auditor::enabled())
    Strips.runOneByOne();
}

void SiteWork::announce(const Call &C) {
  assert(Now == Phase::Describing);
  const CommContext *Context = CommContext::of(C.Comm);
  if (!Context || !C.valid(Context->rankInfo()))
    return doubt(UnknownBuffers);
  const std::vector<Interval> Written =
      CallBuffers(C, Context->rankInfo()).written();
  Announced.insert(Announced.end(), Written.begin(), Written.end());
}

void SiteWork::endDescription() {
  assert(Now == Phase::Describing);
  Builder.close();
  Now = Phase::Described;
  if (Auditor::enabled() && trusted())
    Audit = std::make_unique<Auditor>(Where, Job, Strips);
}

void SiteWork::dropDescription() {
  assert(trusted());
  Now = Phase::Undescribed;
  Audit.reset();
  Strips.rewind();
  InvariantsChecked = 0;
  Announced.clear();
  Streams.forEachOf(Job, [&](const Stream &S) {
    std::ranges::copy(S.buffers().written(), std::back_inserter(Announced));
  });
}

void SiteWork::takeOverCalls() {
  Streams.forEachOf(
      Job, [&](Stream &S) { checkCall(S.buffers(), S.call().Reduction); });
  if (!trusted())
    return Calls.completeIssued();
  Streams.forEachOf(Job, [](Stream &S) {
    S.followNewWork();
    S.completeThrough(0);
  });
}

void SiteWork::leaveDescription() {
  if (Now != Phase::Describing)
    return;
  Now = Phase::Described;
  doubt("the description was cut short");
}

void SiteWork::end() {
  if (Now == Phase::Described)
    Streams.detachFrom(Job);
}

void SiteWork::doubt(const char *Why) {
  if (Job.Doubt)
    return;
  Job.Doubt = Why;
  Calls.completeIssued();
}

void SiteWork::checkNewInvariants(std::span<const PendingCall> Before) {
  if (Now != Phase::Describing)
    return;
  // A loop over a table may ask at each entry, so only the newest are tested.
  Builder.showOpenInvariant();
  const auto Newest = std::span(Job.Invariants).subspan(InvariantsChecked);
  if (inDoubt() || Newest.empty())
    return;
  InvariantsChecked = Job.Invariants.size();
  if (mayTouch(Newest, Announced))
    doubt(ReceivesInvariant);
  Builder.checkInvariants(Newest);

  for (const PendingCall &Each : Before) {
    if (inDoubt())
      return;
    // Arrays of counts are not read here, since they may be stale themselves.
    const Call &C = Each.Args;
    const CommContext *Context = CommContext::of(C.Comm);
    if (!Each.Expected &&
        (!Context || !C.arrayMemory(Context->rankInfo()).empty() ||
         !C.valid(Context->rankInfo())))
      doubt("an earlier call may receive into memory that the work uses");
    else if (mayTouch(Newest,
                      Each.Expected
                          ? Each.Expected->written()
                          : CallBuffers(C, Context->rankInfo()).written()))
      doubt(ReceivesInvariant);
  }
}

/// Whether the work changes nothing but the buffers of one call.
static bool keepsToBuffers(const Work &W, const CallBuffers &Data) {
  Interval Sent, Received;
  for (const Interval Block : Data.Out.blockMemory())
    Sent = hull(Sent, Block);
  for (const Interval Block : Data.In.blockMemory())
    Received = hull(Received, Block);
  return !W.OtherAllocations && !W.PrivateState && W.Variables.empty() &&
         std::ranges::none_of(W.Indexed, &IndexedAccess::Writes) &&
         std::ranges::all_of(W.Accesses, [&](const Access &Each) {
           const Interval Memory = Each.Where.memory();
           return !Each.Writes || hull(Sent, Memory) == Sent ||
                  hull(Received, Memory) == Received;
         });
}

void SiteWork::checkCall(const CallBuffers &Data, MPI_Op Reduction) {
  if (!trusted())
    return;
  if (Audit)
    Audit->watch(Data);
  const std::vector<Interval> Written = Data.written();
  if (mayTouch(Job.Invariants, Written))
    doubt(ReceivesInvariant);
  else if (anyOverlap(Job.Variables, Written) ||
           anyOverlap(Job.Variables, Data.Out.blockMemory()))
    doubt("a buffer holds a variable that the work assigns");
  else if (Job.OtherAllocations && (Data.Out.hasGaps() || Data.In.hasGaps()))
    doubt("the datatype may reach into memory that has no footprint");
  else if (isProgramsOwn(Reduction) && !keepsToBuffers(Job, Data))
    doubt("the program's own operator may read what the work writes");
}

void SiteWork::checkUnknownCall() {
  if (trusted() && !Job.Invariants.empty())
    doubt(UnknownBuffers);
}

void SiteWork::checkStatuses(Interval Memory) {
  if (trusted() && (mayTouch(Job.Invariants, {&Memory, 1}) ||
                    anyOverlap(Job.Variables, {&Memory, 1})))
    doubt("a status is among the memory that subscripts or arguments use");
}

} // namespace shingle::runtime
