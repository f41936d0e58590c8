// Leads the work through its steps. It strip-mines the loop, and between strips
// starts the tiles that are ready, polls, and completes those that are due.
#ifndef SHINGLE_RUNTIME_EXECUTION_STRIPSCHEDULER_H
#define SHINGLE_RUNTIME_EXECUTION_STRIPSCHEDULER_H

#include "Runtime/Execution/MeasuredSteps.h"
#include "Runtime/Execution/StripInspector.h"
#include "shingle/shingle.h"

namespace shingle::runtime {

class StreamSet;

constexpr shingle_range WholeLoop = {0, -1}, NoMoreRanges = {-1, -1};

/// Good for one execution. It serves the streams that its work feeds or
/// consumes.
class StripScheduler {
public:
  StripScheduler(Work &W, StreamSet &Streams) : W(W), Streams(Streams) {}

  /// Makes each strip one iteration wherever that is legal, for the audit.
  void runOneByOne() { Singly = true; }
  Step now() const { return Now; }
  /// The steps under way, and in a loop the iterations that they are.
  Interval steps() const { return {Now, InLoop ? StripEnd : Now + 1}; }
  Interval iterations() const { return Latest; }
  /// Those of the fused loops that may run now.
  Interval loops() const { return Running; }
  /// How many of them have begun since the round did.
  size_t loopsBegun() const { return LoopsBegun; }
  /// Says which iteration runs, and in which \p Loops, for a site that leads
  /// the work by itself.
  void pin(int64_t Iteration, Interval Loops);

  const StripInspector &inspector() const { return Inspector; }
  /// The work has been described anew, before its loop.
  void rewind() { Now = 0; }

  /// Runs the iterations whose data is here before those that must wait.
  void putBoundaryLast();
  /// How many iterations have fitted between two polls. A loop that is known to
  /// be like an earlier one may start at that one's pace.
  Step pace() const { return PollSteps; }
  void startAtPace(Step Iterations) { FirstPollSteps = Iterations; }
  /// Starts with the next rank's block, and ends with this rank's own.
  void putOwnBlockLast(std::span<const Interval> Blocks, int Rank);

  // These are shingle.h's calls for running the work. Each returns once the
  // data of the steps that it lets run has come.

  void reachStatement(int Number) { reach(W.stepOfStatement(Number)); }

  shingle_range firstRange();
  shingle_range nextRange();
  void leaveLoop();
  /// The loop is entered only when a range is asked for, since the first round
  /// may have calls to make before that.
  void firstRound() { RoundsBegin = true; }
  bool nextRound();
  MeasuredSteps &counters() { return Counters; }
  /// Each says whether this is that round, and if so comes to the statement.
  bool reachInFirstRound(int Statement);
  bool reachInLastRound(int Statement);

  /// Whether a dependence made the loops run in one piece.
  bool uncut() const { return Uncut; }
  /// The last step whose data the first strip must have, if there is a loop.
  std::optional<Step> firstIteration() const;

private:
  template <class Action> void forEachStream(Action Act) const;
  void reach(Step Target);
  void enterLoop(bool ByRounds);
  shingle_range strip();
  bool serveStreams();
  Step stepsUntilPoll(double Elapsed, Step Ran);
  Step forThreads(Step Length) const;
  void completeThrough(Step Last);
  Step inspect(Step End, Step Unit);
  Step inspectStrip(Step Ran);

  Work &W;
  StreamSet &Streams;
  StripInspector Inspector{W, Streams};
  MeasuredSteps Counters;
  Step Now = 0, StripEnd = 0;
  /// In a reordered loop, the run of `W.Runs` that holds Now, and its first
  /// step.
  size_t Run = 0;
  Step RunBegin = 0;
  shingle_range Round = NoMoreRanges;
  Interval Latest, Running = {0, Never};
  bool RoundsBegin = false;
  size_t LoopsBegun = 0;
  bool InLoop = false, InRounds = false, Uncut = false, Singly = false;
  int Threads = 1;
  double StripBegan = 0;
  Step PollSteps = 1, FirstPollSteps = 1;
};

} // namespace shingle::runtime

#endif
