// Orders the passes, and makes each call as its pass requires.
#include "Runtime/Execution/Rounds.h"

#include "Runtime/Execution/InnerPolls.h"
#include "Runtime/Mpi/Address.h"

#include <algorithm>

namespace shingle::runtime {

static constexpr const char *SpansRounds =
    "a request is not waited for in its own round";

// The passes

shingle_range Rounds::begin(Pass Next, int64_t Iteration) {
  // In doubt, no part of a round may run twice.
  Now = Next == Pass::Head && !Job.trusted() ? Pass::Whole : Next;
  Round = Iteration;
  CallStatements = 0;
  const Work &W = Job.accesses();
  Carried.restore(W.Carried, Iteration);
  if (Now == Pass::Whole)
    return {Iteration, -1};
  const int64_t Tail = std::ssize(W.Loops) - 1;
  Job.strips().pin(Iteration, Now == Pass::Tail   ? Interval{Tail, Tail + 1}
                              : Now == Pass::Head ? Interval{0, Tail}
                                                  : Interval{});
  if (Now == Pass::Probe)
    Earlier = std::exchange(Probed, {});
  if (Now == Pass::Tail) {
    TailBegan = MPI_Wtime();
    allowInnerPolls(Ahead);
  }
  return {Iteration, Iteration + 1 == W.LoopSteps.size() ? -1 : Iteration + 1};
}

shingle_range Rounds::firstPass() {
  if (!enterWork() || Job.accesses().LoopSteps.empty())
    return WholeLoop;
  const Work &W = Job.accesses();
  if (!W.FileSteps.empty())
    Job.doubt("the rounds may use memory that other ranks share");
  for (const Access &Each : W.Accesses)
    if (mayTouch({&Each.Where, 1}, W.Variables))
      Job.doubt("a pointer leads to a variable that the rounds assign");
  Carried.save(W.Carried, 0);
  return Job.trusted() ? begin(Pass::Probe, 0) : WholeLoop;
}

shingle_range Rounds::nextPass() {
  switch (Now) {
  case Pass::Whole:
    return NoMoreRanges;
  case Pass::Probe:
    return afterProbe();
  case Pass::Tail:
    return afterTail();
  case Pass::Head:
    break;
  }
  if (!Ahead)
    return afterHead(Round);
  const double Began = MPI_Wtime();
  for (Snapshot &Each : Saved)
    Each.rewind();
  Progress::ofThisThread().poll();
  CopySeconds += MPI_Wtime() - Began;
  return begin(Pass::Tail, Round - 1);
}

shingle_range Rounds::afterProbe() {
  Carried.save(Job.accesses().Carried, Round + 1);
  if (!Tokens.allBack())
    Job.doubt(SpansRounds);
  Ahead = Round > 0 && Job.trusted() && planAhead();
  return Ahead || Round == 0 ? begin(Pass::Head, Round)
                             : begin(Pass::Tail, Round - 1);
}

/// The calls of that \p Iteration are complete, and its tail is yet to run.
shingle_range Rounds::afterHead(int64_t Iteration) {
  closeRound();
  Ahead = false;
  return Iteration + 1 < Job.accesses().LoopSteps.size()
             ? begin(Pass::Probe, Iteration + 1)
             : begin(Pass::Tail, Iteration);
}

shingle_range Rounds::afterTail() {
  allowInnerPolls(false);
  const double Ended = MPI_Wtime();
  TailSeconds = Ended - TailBegan;
  if (Round + 1 == Job.accesses().LoopSteps.size()) {
    Now = Pass::Whole;
    return NoMoreRanges;
  }
  if (!Ahead)
    return begin(Pass::Head, Round + 1);
  for (const Snapshot &Each : Saved)
    Each.replay();
  Streams.drain();
  for (const CallCopy &Each : Copies)
    Each.deliver();
  CopySeconds += MPI_Wtime() - Ended;
  return afterHead(Round + 1);
}

bool Rounds::planAhead() {
  WhyInTurn = Probed.obstacle() ? Probed.obstacle() : Earlier.obstacle();
  if (WhyInTurn || !(Auditor::enabled() || WorthIt) ||
      localSettings().How == Mode::Off)
    return false;
  const double Began = MPI_Wtime();
  const Work &W = Job.accesses();
  const auto Overwritten = planLookahead(W, W.LoopSteps.Begin + Round,
                                         Probed.memory(), Earlier.memory());
  if (!Overwritten) {
    WhyInTurn = "a round depends on the work of the one before it";
    return false;
  }
  for (const Interval Each : *Overwritten)
    Saved.emplace_back(Each);
  CopySeconds = MPI_Wtime() - Began;
  return true;
}

bool Rounds::runs(int Phase) {
  CallStatements += Phase == SHINGLE_MESSAGES;
  switch (Now) {
  case Pass::Probe:
    // After a failed check, later arguments may be anything.
    return Phase == SHINGLE_MESSAGES && Job.trusted();
  case Pass::Head:
    return Phase != SHINGLE_TAIL;
  case Pass::Tail:
    return Phase == SHINGLE_TAIL;
  case Pass::Whole:
    break;
  }
  return true;
}

// The calls

PendingCall &Rounds::decide(const Call &C) {
  Timing.noteActivity();
  PendingCall &Next = Made.emplace_back(Where, Streams, C);
  // A policy must hear the same from all ranks, whether or not they run ahead.
  Next.BesideWork = true;
  Next.decide(Memo, /*MayBlock=*/true);
  if (Next.raced() && !Turn) {
    Turn = Memo.Race.next(Next.size(), Next.reported());
    Timing.startClock();
  }
  if (Next.raced())
    Next.follow(*Turn);
  WorthIt = isCollective(Next.Wire) ? !Memo.likelyToBlock()
                                    : WorthIt || Next.streams();
  return Next;
}

void Rounds::startAhead(const Call &Fresh) {
  const double Began = MPI_Wtime();
  const RankInfo Here = CommContext::of(Fresh.Comm)->rankInfo();
  // A broadcast to no other rank does not touch its buffer.
  const bool MovesNothing = Fresh.Op == mpi::Op::Bcast && Here.Ranks == 1;
  PendingCall &Next =
      decide(MovesNothing ? Fresh : Copies.emplace_back(Fresh, Here).call());
  // It may be one of several requests that can only complete together.
  if (!isCollective(Next.Wire))
    Next.streamWhole();
  if (Next.streams()) {
    Next.open(Next.buffers(), /*MayBlock=*/true);
    Next.meetPeers();
    Next.Transfer->issue(Next.Args, nullptr, 0);
  } else if (isCollective(Next.Wire) && Here.Ranks == 1) {
    // It waits for no one, so the round's other calls may stay under way.
    Next.meetPeers();
    runOriginal(Next.Args);
  } else {
    perform(Next, nullptr);
  }
  Next.CallSeconds = MPI_Wtime() - Began;
}

int Rounds::call(const Call &Fresh) {
  Job.leaveDescription();
  if (Now == Pass::Probe) {
    if (Job.trusted())
      Probed.note(Fresh, CallStatements, Job);
    return MPI_SUCCESS;
  }
  if (Ahead) {
    startAhead(Fresh);
    return MPI_SUCCESS;
  }
  PendingCall &Next = decide(Fresh);
  const double Began = MPI_Wtime();
  const int Code = perform(Next, nullptr);
  Next.CallSeconds = MPI_Wtime() - Began;
  if (Now == Pass::Whole)
    closeRound();
  return Code;
}

int Rounds::startRequest(const Call &C, MPI_Request *Request,
                         const std::function<int()> &Original) {
  if (Now == Pass::Probe) {
    // The variable may still hold a request that the round is to wait for.
    const Interval Handle{addressOf(Request), addressOf(Request + 1)};
    if (std::ranges::any_of(Job.accesses().Accesses, [&](const Access &Each) {
          return !Each.Writes && mayTouch({&Each.Where, 1}, {&Handle, 1});
        }))
      Job.doubt(SpansRounds);
    if (!Job.trusted())
      return MPI_SUCCESS;
  }
  if (Now == Pass::Probe || Ahead) {
    *Request = Tokens.give();
    return call(C);
  }
  decide(C);
  if (Now == Pass::Whole)
    closeRound();
  return Original();
}

bool Rounds::wait(std::span<MPI_Request> Requests, const MPI_Status *Statuses) {
  if (Now != Pass::Probe && !Ahead)
    return true;
  bool Foreign = false;
  for (MPI_Request &Each : Requests)
    Foreign |= !Tokens.take(Each) && Each != MPI_REQUEST_NULL;
  if (Now != Pass::Probe)
    return Foreign;
  if (Foreign)
    Job.doubt(SpansRounds);
  if (Statuses)
    Probed.noteStatuses({Statuses, Requests.size()}, Job);
  return false;
}

// The account

/// A round costs what its calls and its copies take, and one tail. That is the
/// latest, which its messages may have slowed.
void Rounds::closeRound() {
  double Seconds = TailSeconds + CopySeconds;
  for (const PendingCall &Each : Made)
    Seconds += Each.CallSeconds;
  for (const PendingCall &Each : Made) {
    Each.learn(Seconds);
    if (!Each.reported())
      continue;
    Traffic Moved;
    Times Spent;
    if (Stream *Streamed = Each.Transfer.get()) {
      Moved.Bytes =
          Streamed->meter().sent().Bytes + Streamed->received(Never).Bytes;
      Moved.Overlapped = Ahead ? Moved.Bytes : 0;
      Spent = Streamed->meter().afterCall();
      Spent.Hidden /= Made.size();
    }
    Tally Counted = Each.tally(Moved, Spent,
                               fallbackReason() ? fallbackReason()
                               : WhyInTurn      ? WhyInTurn
                                           : "the site was expected to block");
    Counted.Seconds = Seconds / Made.size();
    record(Where, Counted);
  }
  Made.clear();
  Copies.clear();
  Saved.clear();
  CopySeconds = 0;
}

void Rounds::conclude() {
  allowInnerPolls(false);
  if (Ahead)
    fatal(Where, "the loop was left, by an exception or a jump, after the next "
                 "round had begun");
  closeRound();
  if (Turn)
    Turn->finish(MPI_Wtime() - Timing.startClock());
}

} // namespace shingle::runtime
