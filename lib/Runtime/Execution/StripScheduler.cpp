// A strip ends where a tile becomes ready or due, or where it is time to poll:
// most MPI libraries move data only inside MPI calls.
#include "Runtime/Execution/StripScheduler.h"

#include "Runtime/Execution/Auditor.h"
#include "Runtime/Execution/InnerPolls.h"
#include "Runtime/Stream/StreamSet.h"

#include <algorithm>
#include <utility>

// Resolved only if the program has OpenMP.
extern "C" [[gnu::weak]] int omp_get_max_threads(); // NOLINT(*-naming)

namespace shingle::runtime {

template <class Action> void StripScheduler::forEachStream(Action Act) const {
  Streams.forEachOf(W, Act);
}

/// How many iterations at the start of a periodic loop need the later half of
/// the \p Awaited tiles, if those are only a few.
static int64_t wrappedIterations(const Work &W,
                                 std::span<const Interval> Awaited) {
  const Step Begin = W.LoopSteps.Begin, Few = W.LoopSteps.size() / 8;
  Step Last = Begin - 1;
  for (const Step Each : lastTouches(W, Awaited.last(Awaited.size() / 2),
                                     Touch::Any, {Begin, Begin + Few + 1}))
    Last = std::max(Last, Each);
  return Last < Begin + Few ? Last + 1 - Begin : 0;
}

void StripScheduler::putBoundaryLast() {
  if (!W.Runs.empty() || W.Loops.size() != 1 ||
      !(W.Loops[0].Reorderable || W.Loops[0].Independent))
    return;
  std::vector<Interval> Awaited;
  forEachStream([&](const Stream &S) {
    const std::vector<Interval> Memory = S.awaitedMemory();
    Awaited.insert(Awaited.end(), Memory.begin(), Memory.end());
  });
  const std::vector<Step> First =
      firstTouches(W, Awaited, Touch::Any, W.LoopSteps);
  const std::vector<Step> Last =
      lastTouches(W, Awaited, Touch::Any, W.LoopSteps);
  std::vector<Interval> Boundary;
  for (size_t I = 0; I < Awaited.size(); ++I)
    if (First[I] != Never)
      Boundary.push_back(
          {First[I] - W.LoopSteps.Begin, Last[I] + 1 - W.LoopSteps.Begin});
  const int64_t Trips = W.LoopSteps.size();
  Order Wanted = interiorFirst(Trips, std::move(Boundary));
  if (Wanted.size() < 2)
    Wanted = rotated(Trips, wrappedIterations(W, Awaited));
  if (reorder(W, std::move(Wanted)))
    forEachStream([](Stream &S) { S.replanDues(); });
}

void StripScheduler::putOwnBlockLast(std::span<const Interval> Blocks,
                                     int Rank) {
  if (!W.Runs.empty() || W.Loops.size() != 1 ||
      !(W.Loops[0].Reorderable || W.Loops[0].Independent))
    return;
  const std::vector<Step> First =
      firstTouches(W, Blocks, Touch::Write, W.LoopSteps);
  const std::vector<Step> Last =
      lastTouches(W, Blocks, Touch::Write, W.LoopSteps);
  if (Last[Rank] < 0)
    return;
  // A loop that fills the blocks side by side keeps all links busy as it is.
  const Step AfterOwn = Last[Rank] + 1;
  for (size_t Peer = 0; Peer < Blocks.size(); ++Peer)
    if (std::cmp_not_equal(Peer, Rank) && First[Peer] < AfterOwn &&
        Last[Peer] >= First[Rank])
      return;
  reorder(W, rotated(W.LoopSteps.size(), AfterOwn - W.LoopSteps.Begin));
}

void StripScheduler::completeThrough(Step Last) {
  forEachStream([&](Stream &S) {
    if (S.issued())
      S.completeThrough(Last);
  });
}

/// Completes what was due by now, starts what is ready, and polls. Returns
/// whether there is any stream.
bool StripScheduler::serveStreams() {
  bool Any = false;
  // In a chain, a tile to be sent may hold data that is still being received.
  completeThrough(Now - 1);
  forEachStream([&](Stream &S) {
    Any = true;
    if (!S.issued())
      S.startThrough(Now);
  });
  // As the loop begins, no time has passed since the last poll or call.
  if (Any && !(InLoop && Now == W.LoopSteps.Begin))
    Progress::ofThisThread().poll();
  return Any;
}

/// Gives the end of the steps from Now on whose indexed accesses may run, which
/// is at most \p End. It is Never if no later step need be inspected.
Step StripScheduler::inspect(Step End, Step Unit) {
  bool Any = Singly;
  forEachStream([&](const Stream &) { Any = true; });
  const auto Admitted = Any ? Inspector.admit({Now, End}, Unit) : std::nullopt;
  if (Singly && Admitted)
    Inspector.record({Now, *Admitted});
  // The footprints may now be false, which no call is left to mind.
  else if (std::exchange(Singly, false))
    Auditor::stopAny();
  return Admitted.value_or(Never);
}

/// The same for a strip, given that the one before ran \p Ran iterations.
Step StripScheduler::inspectStrip(Step Ran) {
  // So many indices stay in the cache until the loop loads them.
  constexpr Step MostAtOnce = 1 << 14;
  // There is no point in reading indices for a message that has arrived.
  forEachStream([&](Stream &S) {
    if (Ran > 0 && S.hasArrived())
      S.completeThrough(Never);
  });
  const Step Unit = Uncut ? std::max<Step>(StripEnd - Now, 1) : forThreads(1);
  // A strip that is cut short has been surveyed in vain.
  const Step Units = std::max<Step>(std::min(8 * Ran, MostAtOnce) / Unit, 1);
  return std::min(inspect(std::min(StripEnd, Now + Units * Unit), Unit),
                  W.LoopSteps.End);
}

void StripScheduler::reach(Step Target) {
  if (InRounds)
    allowInnerPolls(false);
  InLoop = InRounds = false;
  if (Target >= W.LoopSteps.End && !W.Loops.empty())
    forEachStream([](Stream &S) { S.meter().endOverlap(); });
  Now = std::max(Now, Target);
  serveStreams();
  completeThrough(Now);
  if (!W.Indexed.empty())
    inspect(Now + 1, 1);
}

/// How many iterations fit between two polls, given that the last strip ran
/// \p Ran in \p Elapsed seconds. It grows at most eightfold.
Step StripScheduler::stepsUntilPoll(double Elapsed, Step Ran) {
  int Microseconds = 0;
  forEachStream([&](const Stream &S) {
    Microseconds = std::max(Microseconds, S.choice().PollMicroseconds);
  });
  const Progress &All = Progress::ofThisThread();
  if (Microseconds == 0 || !All.busy())
    return Horizon;
  // A poll looks at every request, and a threaded strip forks and joins.
  const double Period = std::max(Microseconds * (Threads > 1 ? 4e-6 : 1e-6),
                                 All.requests() * 2e-7);
  if (Ran > 0 && StripBegan >= 0) {
    const double Fitting = Period / std::max(Elapsed, 1e-9) * Ran;
    PollSteps = static_cast<Step>(
        std::clamp(Fitting, 1.0, std::min<double>(8.0 * PollSteps, Horizon)));
  }
  // A multiple of 16 leaves a vectorised loop no remainder.
  return PollSteps > 64 ? PollSteps & -16 : PollSteps;
}

/// Gives each thread an equal share of whole chunks, and several iterations
/// while that leaves the loop eight strips.
Step StripScheduler::forThreads(Step Length) const {
  if (Threads > 1)
    Length = std::max(
        Length, std::min<Step>(Step{8} * Threads, W.LoopSteps.size() / 8));
  const Step Unit =
      W.Chunk * (W.Chunk * Threads <= Length || W.Chunk == 1 ? Threads : 1);
  return (Length + Unit - 1) / Unit * Unit;
}

/// Moves on to the strip after the one that ended at StripEnd.
shingle_range StripScheduler::strip() {
  const Step Ran = StripEnd - Now;
  const double Elapsed =
      Ran > 0 && StripBegan >= 0 ? MPI_Wtime() - StripBegan : 0;
  Now = StripEnd;
  if (!W.Runs.empty() && Now == RunBegin + W.Runs[Run].size())
    RunBegin += W.Runs[Run++].size();
  const Interval Iterations =
      W.Runs.empty() ? Interval{0, W.LoopSteps.size()} : W.Runs[Run];
  StripEnd = RunBegin + Iterations.size();

  if (serveStreams() && !Uncut && Now < StripEnd) {
    completeThrough(Now);
    Step Length = stepsUntilPoll(Elapsed, Ran);
    if (InRounds)
      allowInnerPolls(Length == 1);
    forEachStream([&](const Stream &S) {
      Length =
          std::min(Length, (S.issued() ? S.nextDue() : S.nextStart()) - Now);
    });
    // Each strip of a nested loop goes through the whole nest, and would waste
    // the cache lines that it touches if it were narrow.
    for (const LoopPart &Each : W.Loops)
      if (Each.Nested)
        Length = std::max(Length, std::min(Each.Trips / 32, 32 / Each.Pace));
    StripEnd = std::min(StripEnd, Now + forThreads(std::max<Step>(Length, 1)));
  }
  if (Singly && !Uncut)
    StripEnd = std::min(StripEnd, Now + 1);
  completeThrough(StripEnd - 1);
  if (!W.Indexed.empty())
    StripEnd = inspectStrip(Ran);
  if (StripEnd == W.LoopSteps.End)
    forEachStream([](Stream &S) { S.meter().endOverlap(); });
  // The time is needed only to space polls.
  StripBegan = Progress::ofThisThread().busy() ? MPI_Wtime() : -1;

  Latest = {Iterations.Begin + (Now - RunBegin),
            Iterations.Begin + (StripEnd - RunBegin)};
  return {Latest.Begin, Latest.End == W.LoopSteps.size() ? -1 : Latest.End};
}

void StripScheduler::enterLoop(bool ByRounds) {
  InLoop = true;
  InRounds = ByRounds;
  Run = 0;
  PollSteps = FirstPollSteps;
  Now = StripEnd = RunBegin = W.LoopSteps.Begin;
  bool Any = Singly;
  forEachStream([&](const Stream &) { Any = true; });
  Uncut = Any && !mayCut(W);
  const bool Threaded = std::ranges::any_of(W.Loops, &LoopPart::Threaded);
  Threads = Threaded && omp_get_max_threads ? omp_get_max_threads() : 1;
}

shingle_range StripScheduler::firstRange() {
  if (std::exchange(RoundsBegin, false) && !W.Loops.empty() &&
      Now <= W.LoopSteps.Begin) {
    enterLoop(/*ByRounds=*/true);
    Round = strip();
  }
  if (InRounds) {
    const int64_t Pace = W.Loops[LoopsBegun++ % W.Loops.size()].Pace;
    return {Round.begin_ * Pace, Round.end_ < 0 ? -1 : Round.end_ * Pace};
  }
  if (W.Loops.size() != 1 || W.Loops[0].Nested || Now > W.LoopSteps.Begin) {
    // This is not the loop of the description, so nothing is known of it.
    completeThrough(Never);
    return WholeLoop;
  }
  enterLoop(/*ByRounds=*/false);
  return strip();
}

shingle_range StripScheduler::nextRange() {
  if (InRounds || !InLoop)
    return NoMoreRanges;
  if (StripEnd < W.LoopSteps.End)
    return strip();
  reach(W.LoopSteps.End);
  return NoMoreRanges;
}

void StripScheduler::leaveLoop() {
  if (InLoop && !InRounds)
    reach(W.LoopSteps.End);
}

bool StripScheduler::reachInFirstRound(int Statement) {
  if (RoundsBegin)
    reachStatement(Statement);
  return !InRounds;
}

bool StripScheduler::reachInLastRound(int Statement) {
  if (InRounds && StripEnd < W.LoopSteps.End)
    return false;
  RoundsBegin = false;
  reachStatement(Statement);
  return true;
}

void StripScheduler::pin(int64_t Iteration, Interval Loops) {
  Now = W.LoopSteps.Begin + Iteration;
  Latest = {Iteration, Iteration + 1};
  Running = Loops;
}

bool StripScheduler::nextRound() {
  LoopsBegun = 0;
  Counters.beginRound();
  // If no loop has run in the first round, none would in another.
  if (std::exchange(RoundsBegin, false)) {
    completeThrough(Never);
    if (!W.Loops.empty())
      reach(W.LoopSteps.End);
  }
  if (!InRounds)
    return false;
  if (StripEnd < W.LoopSteps.End) {
    Round = strip();
    return true;
  }
  reach(W.LoopSteps.End);
  return false;
}

std::optional<Step> StripScheduler::firstIteration() const {
  if (W.Loops.empty())
    return std::nullopt;
  return Uncut ? W.LoopSteps.End - 1 : W.LoopSteps.Begin;
}

} // namespace shingle::runtime
