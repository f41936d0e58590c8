// The race between blocking and tile sizes, and the watch for drift.
#include "shingle/Learner/Learner.h"

#include "shingle/Support/Units.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace shingle {
namespace {

/// A contender this much slower than the leader is out of the race.
constexpr double Hopeless = 1.15;
/// A difference smaller than this is a tie.
constexpr double Tie = 1.03, FavouredTie = 1.1;
constexpr double Drift = 1.25;
constexpr int64_t TileRatio = 4;
constexpr int64_t LongestStride = 64;

/// Reviews are spaced so that their agreements cost next to nothing.
constexpr double LeastCallsBetweenReviews = 16;
constexpr double LeastNanosecondsBetweenReviews = 5e7;
constexpr size_t ReviewCalls = 5;

/// Noise only adds time, so of a few calls the fastest says the most.
double fastest(const std::vector<int64_t> &Costs) {
  return static_cast<double>(std::max<int64_t>(1, std::ranges::min(Costs)));
}

} // namespace

double Learner::Contender::cost() const {
  return Costs.empty() ? INFINITY : fastest(Costs);
}

Learner::Learner(const Prior &Start, Agreement Agree)
    : Start(Start), Agree(std::move(Agree)) {
  beginAnew();
}

/// The first call finds pages, caches and connections cold. A site that is not
/// expected to gain waits longer, so that a short run pays for no experiment.
void Learner::beginAnew() {
  Races = 0;
  if (Start.Stream)
    startRace(Start.Tile, Blocking);
  else
    startRace(Blocking, Start.Tile);
  Untimed = RaceSteps = Start.Stream ? 1 : 5;
}

void Learner::startRace(int64_t First, int64_t Second) {
  Field = {{Blocking}, {First == Blocking ? Second : First}};
  Plan = {First, Second};
  Choice = First;
  Racing = true;
  RaceSteps = 0;
  ++Races;
}

const Learner::Contender &Learner::bestStream() const {
  return *std::ranges::min_element(Field.begin() + 1, Field.end(), {},
                                   &Contender::cost);
}

int64_t Learner::next() {
  if (stepsNext())
    step();
  ++Calls;
  MostUnfinished = std::max(MostUnfinished, ++Unfinished);
  return Current;
}

void Learner::finished(int64_t Nanoseconds) {
  Unfinished = 0;
  if (Timing)
    Costs[Cursor - 1] = Nanoseconds;
}

bool Learner::blocksNext() const {
  if (!stepsNext())
    return Current == Blocking;
  if (Untimed > 0)
    return Choice == Blocking;
  return Cursor < Plan.size() && Plan[Cursor] == Blocking;
}

void Learner::step() {
  if (agreesNext())
    agree();
  Timing = Untimed == 0;
  if (!Timing) {
    --Untimed;
    Current = Choice;
    return;
  }
  Costs.resize(Plan.size());
  Current = Plan[Cursor++];
}

void Learner::agree() {
  Costs.push_back(std::min(MostUnfinished, LongestStride));
  Agree(Costs);
  const int64_t CallsPerExecution = Costs[Plan.size()];
  Costs.resize(Plan.size());

  if (std::exchange(Stride, CallsPerExecution) != CallsPerExecution)
    beginAnew();
  else if (Racing)
    judgeRound();
  else
    review();
  Costs.clear();
  Cursor = 0;
}

void Learner::enter(int64_t Tile) {
  Tile = std::clamp(Tile, Start.SmallestTile, Start.LargestTile);
  if (!std::ranges::count(Field, Tile, &Contender::Tile))
    Field.push_back({Tile});
}

void Learner::judgeRound() {
  for (size_t I = 0; I < Plan.size(); ++I)
    std::ranges::find(Field, Plan[I], &Contender::Tile)
        ->Costs.push_back(Costs[I]);
  RaceSteps += static_cast<int>(Plan.size());

  int64_t Tile = bestStream().Tile;
  double Streaming = bestStream().cost();
  double Handicap = Start.FavourStreaming ? 1 / FavouredTie : Tie;
  Choice = Streaming * Handicap < blocking().cost() ? Tile : Blocking;

  // One slow call may be noise; two are a verdict.
  double Cutoff = Hopeless * std::min(Streaming, blocking().cost());
  for (Contender &Each : Field)
    Each.Dropped = Each.Costs.size() >= 2 && Each.cost() > Cutoff;
  if (Streaming <= Cutoff) {
    enter(Tile / TileRatio);
    enter(Tile * TileRatio);
  }

  Plan.clear();
  for (const Contender &Each : Field)
    if (!Each.Dropped)
      Plan.push_back(Each.Tile);
  // The agreement may cost the first step its overlap. Blocking has none to
  // lose; without it, the tile sizes take turns.
  if (blocking().Dropped)
    std::ranges::rotate(Plan, Plan.begin() + std::ssize(bestStream().Costs) %
                                                 std::ssize(Plan));
  if (Plan.size() == 1 || RaceSteps + std::ssize(Plan) > LongestRace)
    settle();
}

void Learner::settle() {
  SettledCost = std::ranges::find(Field, Choice, &Contender::Tile)->cost();
  bool Confirmed = Races > 1 && (Choice == Blocking) == (Earlier == Blocking);
  Patience = Confirmed ? std::min<int64_t>(2 * Patience, 64) : 1;
  Racing = Drifting = false;
  watch();
}

void Learner::watch() {
  double Calls = std::clamp(LeastNanosecondsBetweenReviews / SettledCost,
                            LeastCallsBetweenReviews, 1e6);
  Untimed = Patience * static_cast<int64_t>(Calls);
  Plan.assign(ReviewCalls, Choice);
}

void Learner::review() {
  double Ratio = fastest(Costs) / SettledCost;
  bool Drifted = Ratio > Drift || Ratio < 1 / Drift;
  if (Drifted && Drifting) {
    Earlier = Choice;
    startRace(Choice, Choice == Blocking ? bestStream().Tile : Blocking);
    return;
  }
  Drifting = Drifted;
  watch();
}

std::string Learner::explain() const {
  const Contender &Stream = bestStream();
  if (Stream.Costs.empty())
    return Races > 1 ? "learning again, since the times have drifted"
                     : "learning, with too few calls to compare yet";
  std::string Text =
      Racing ? "learning"
             : "learned in " + std::to_string(RaceSteps * Stride) + " calls";
  Text += ": the best stream";
  if (Start.SmallestTile != Start.LargestTile)
    Text += " (tile " + formatSize(Stream.Tile) + ")";
  Text += " took " + formatPercent(Stream.cost() / blocking().cost()) +
          " of the blocking time";
  if (Races > 1)
    Text +=
        "; this was look " + std::to_string(Races) + ", as the times drifted";
  return Text;
}

} // namespace shingle
