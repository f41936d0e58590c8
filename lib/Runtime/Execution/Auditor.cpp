// Attributes accesses to the site under way, and judges them.
#include "Runtime/Execution/Auditor.h"

#include "Shared/AuditHooks.h"

#include <pthread.h>
#include <shared_mutex>

#include <algorithm>
#include <atomic>
#include <utility>

// Resolved only if the program has OpenMP.
extern "C" [[gnu::weak]] int omp_get_level(); // NOLINT(*-naming)

namespace shingle::runtime {
namespace {

const char *(*Locate)(const void *Code) = nullptr;

/// Read on every access and allocation, so it must not allocate itself.
[[gnu::tls_model("initial-exec")]] thread_local struct {
  Auditor *Own = nullptr;
  bool InRuntime = false;
  Interval Stack;
} Thread;

/// The auditor whose work runs now, if it began outside any parallel region.
/// Every thread in such a region is then one of its workers.
std::atomic<Auditor *> OfTeam = nullptr;

bool inParallelRegion() { return threadLevel() > 0; }

std::atomic<AccessObserver *> Observer = nullptr;
std::shared_mutex Observing;

template <class Action> void withObserver(Action Act) {
  if (Thread.InRuntime || !Observer.load())
    return;
  Thread.InRuntime = true;
  if (const std::shared_lock Lock(Observing); AccessObserver *Found = Observer)
    Act(*Found);
  Thread.InRuntime = false;
}

/// Runs \p Act on the auditor of this thread, if it has one and is at work.
template <class Action> void withAuditor(Action Act) {
  if (Thread.InRuntime || (!Thread.Own && !OfTeam.load()))
    return;
  Thread.InRuntime = true;
  if (Auditor *Found = Thread.Own           ? Thread.Own
                       : inParallelRegion() ? OfTeam.load()
                                            : nullptr)
    Act(*Found);
  Thread.InRuntime = false;
}

Interval bytesAt(const volatile void *Address, size_t Bytes) {
  return {addressOf(Address), addressOf(Address) + static_cast<int64_t>(Bytes)};
}

bool overlapsAny(std::span<const Interval> All, Interval Memory) {
  return std::ranges::any_of(
      All, [&](Interval Each) { return Each.overlaps(Memory); });
}

} // namespace

int threadLevel() { return omp_get_level ? omp_get_level() : 0; }

Interval ownStack() {
  if (Thread.Stack.empty()) {
    pthread_attr_t Attributes;
    void *Low = nullptr;
    size_t Bytes = 0;
    pthread_getattr_np(pthread_self(), &Attributes);
    pthread_attr_getstack(&Attributes, &Low, &Bytes);
    pthread_attr_destroy(&Attributes);
    Thread.Stack = {addressOf(Low),
                    addressOf(Low) + static_cast<int64_t>(Bytes)};
  }
  return Thread.Stack;
}

void AccessObserver::observe() {
  AccessObserver *None = nullptr;
  Observer.compare_exchange_strong(None, this);
}

void AccessObserver::stopObserving() {
  AccessObserver *Own = this;
  Observer.compare_exchange_strong(Own, nullptr);
  const std::lock_guard Lock(Observing);
}

bool Auditor::enabled() { return Locate; }

const char *Auditor::locate(const void *Code) { return Locate(Code); }

void Auditor::pause() {
  if (!enabled())
    return;
  Thread.InRuntime = true;
  Auditor *Own = Thread.Own;
  OfTeam.compare_exchange_strong(Own, nullptr);
}

void Auditor::resume() {
  if (!enabled())
    return;
  if (Thread.Own && Thread.Own->W.Doubt)
    stopAny();
  if (Thread.Own)
    Thread.Own->selectFootprints();
  if (Thread.Own && !inParallelRegion() &&
      std::ranges::any_of(Thread.Own->W.Loops,
                          [](const LoopPart &Loop) { return Loop.Trips > 0; }))
    OfTeam = Thread.Own;
  Thread.InRuntime = false;
}

void Auditor::stopAny() { Thread.Own = nullptr; }

Auditor::Auditor(const Site &Where, const Work &W, const StripScheduler &Strips)
    : Where(Where), W(W), Strips(Strips), Stack(ownStack()),
      ReadsAnyTime(Where.Role != SiteRole::Consumer && W.Loops.size() == 1 &&
                   !W.Loops[0].Reorderable && !W.Loops[0].Nested) {
  Thread.Own = this;
}

Auditor::~Auditor() {
  if (Thread.Own == this)
    stopAny();
}

void Auditor::watch(const CallBuffers &Call) {
  // The hull of a type with gaps may hold other variables.
  for (const Side *S : {&Call.Out, &Call.In})
    for (const Interval Block : S->blockMemory())
      if (!Stack.overlaps(Block) || !S->hasGaps())
        (S == &Call.Out ? Sent : Received).push_back(Block);
}

void Auditor::selectFootprints() {
  Steps = Strips.steps();
  Present.clear();
  for (const Access &Each : W.Accesses)
    if (const Footprint Part = Each.Where.during(Steps);
        !Part.Steps.empty() &&
        (Each.Loop < 0 || Strips.loops().overlaps({Each.Loop, Each.Loop + 1})))
      Present.push_back({Part, Each.Writes, Each.Loop});
}

bool Auditor::isDeclared(Interval Memory, bool Writes) const {
  for (int64_t At = Memory.Begin; At < Memory.End;) {
    int64_t End = Strips.inspector().coveredUntil(At, Writes);
    for (const Access &Each : Present)
      if (End < Memory.End && (Each.Writes || !Writes))
        End = std::max(End, coveredUntil(Each.Where, At));
    for (const Interval Variable : W.Variables)
      if (Variable.overlaps({At, At + 1}))
        End = std::max(End, Variable.End);
    for (size_t I = 0; End == At && !Writes && I < W.Invariants.size(); ++I)
      End = coveredUntil(W.Invariants[I], At);
    for (size_t I = 0;
         End == At && !Writes && ReadsAnyTime && I < W.Accesses.size(); ++I)
      End = coveredUntil(W.Accesses[I].Where, At);
    if (End == At)
      return false;
    At = End;
  }
  return true;
}

void Auditor::noteAllocated(Interval Memory) {
  const std::lock_guard Lock(FreshMutex);
  Fresh.erase(Fresh.lower_bound(Memory.Begin), Fresh.lower_bound(Memory.End));
  Fresh[Memory.Begin] = Memory.End;
}

bool Auditor::isFresh(Interval Memory) {
  const std::lock_guard Lock(FreshMutex);
  const auto After = Fresh.upper_bound(Memory.Begin);
  return After != Fresh.begin() && Memory.End <= std::prev(After)->second;
}

/// Why an access without a footprint matters, or null.
const char *Auditor::whoCares(Interval Memory, bool Writes) const {
  if (overlapsAny(Received, Memory))
    return "a receive buffer";
  if (Writes && overlapsAny(Sent, Memory))
    return "a send buffer";
  const auto Covers = [&](const Footprint &Each) {
    return coveredUntil(Each, Memory.Begin) > Memory.Begin;
  };
  if (Writes && std::ranges::any_of(W.Invariants, Covers))
    return "memory that subscripts or arguments use";
  // A footprint may reach past its array, into any neighbour on the stack.
  const bool Stacked = Stack.overlaps(Memory) || ownStack().overlaps(Memory);
  if (W.OtherAllocations || Stacked)
    return nullptr;
  if (!Writes)
    return !ReadsAnyTime && std::ranges::any_of(W.Accesses,
                                                [&](const Access &Each) {
                                                  return Each.Writes &&
                                                         Covers(Each.Where);
                                                })
               ? "memory that the work writes"
               : nullptr;
  return Steps.overlaps(W.LoopSteps) && !W.PrivateState ? "memory" : nullptr;
}

/// Whether this reads a byte of a private array that its iteration has not set.
bool Auditor::inheritsPrivate(Interval Memory, bool Writes) {
  if (!Steps.overlaps(W.LoopSteps) || W.Loops.size() < 2 ||
      std::ranges::none_of(W.Private, [&](const Footprint &Each) {
        return coveredUntil(Each, Memory.Begin) >= Memory.End;
      }))
    return false;
  const std::lock_guard Lock(PrivateMutex);
  if (const std::pair Now(Steps.Begin, Strips.loopsBegun());
      std::exchange(DefinedBy, Now) != Now)
    Defined.clear();
  for (int64_t At = Memory.Begin; At < Memory.End; ++At)
    if (Writes)
      Defined[At / Page].set(At % Page);
    else if (!Defined[At / Page].test(At % Page))
      return true;
  return false;
}

void Auditor::check(Interval Memory, bool Writes, const void *Code) {
  if (inheritsPrivate(Memory, Writes))
    fatal(Where, std::string("audit: ") + Locate(Code) +
                     " reads what its iteration has not written, in an array "
                     "that the pragma calls private");
  if (isDeclared(Memory, Writes))
    return;
  const char *What = whoCares(Memory, Writes);
  if (!What || isFresh(Memory))
    return;
  const Interval Iterations = Strips.iterations();
  const std::string When =
      !Steps.overlaps(W.LoopSteps) ? "the statements beside the loop"
      : Iterations.size() == 1 ? "iteration " + std::to_string(Iterations.Begin)
                               : "the loop";
  fatal(Where,
        std::string("audit: ") + Locate(Code) +
            (Writes ? " writes " : " reads ") + What +
            " outside the footprints of " + When +
            "; if the pragma has a 'writes', 'reads' or 'bounds' clause, that "
            "leaves something out, and otherwise Shingle is at fault");
}

} // namespace shingle::runtime

using namespace shingle;
using namespace shingle::runtime;

void shingle_audit_enable(const char *(*Locator)(const void *Code)) {
  Locate = Locator;
}

void shingle_audit_access(const volatile void *Address, size_t Bytes,
                          bool Writes, const void *Code) {
  withObserver([&](AccessObserver &Found) {
    Found.access(bytesAt(Address, Bytes), Writes, Code);
  });
  withAuditor([&](Auditor &Found) {
    Found.check(bytesAt(Address, Bytes), Writes, Code);
  });
}

void shingle_audit_allocated(const void *Address, size_t Bytes) {
  withObserver(
      [&](AccessObserver &Found) { Found.allocated(bytesAt(Address, Bytes)); });
  withAuditor(
      [&](Auditor &Found) { Found.noteAllocated(bytesAt(Address, Bytes)); });
}
