// Combines the environment, tuning files and clauses into a choice, and leaves
// what they do not decide to a Learner.
#include "Runtime/Policy/Policy.h"

#include "Shared/Tiles.h"

#include <algorithm>
#include <cassert>

namespace shingle::runtime {

static constexpr int DefaultDepth = 16, LeastDefaultDepth = 4;

static constexpr int64_t SmallestExchange = 128 << 10;
/// For the default tile, where the ranks do not know the size alike.
static constexpr int64_t AssumedMessage = 2 << 20;

/// Large tiles take longer, and each poll between them can then do more at
/// once.
static int defaultPollMicroseconds(int64_t Tile) {
  return Tile > LargestUsualTile / 2 ? 500 : 250;
}

bool Policy::mustAgree() const {
  if (!isCollective(Given.Wire) || !Returned.empty())
    return false;
  if (!Started)
    return isMatched(Given.Wire) && Given.Environment->How != Mode::Off;
  return Tuner && Tuner->agreesNext();
}

Policy::Requested Policy::requestedBy(const Site &Where, int64_t MessageBytes,
                                      bool BesideWork) const {
  // Ranks must get equal tiles, and without a match they make no agreement. So
  // the taper then follows the site alone, and not whether this rank has work.
  Requested Asked{.BesideWork = BesideWork,
                  .Produces = Where.Role != SiteRole::Consumer &&
                              Where.Role != SiteRole::Rounds &&
                              (BesideWork || !isMatched(Given.Wire)),
                  .Tile = Where.Tile,
                  .Depth = Where.Depth};
  const std::optional<SiteSetting> Entry =
      findTuning(Given.Tuning.get(), Where, Given.Ranks, MessageBytes);
  if (Entry) {
    Asked.Streams = Entry->Stream;
    Asked.TunedTile = Entry->Tile;
    Asked.TunedDepth = Entry->Depth;
    Asked.PollMicroseconds = Entry->PollMicroseconds;
    Asked.Via = Entry->Transport == "ledger" ? Medium::Rma : Medium::Messages;
  }
  if (!mustAgree())
    return Asked;

  // The sites of a match may differ. They all take rank 0's tuning entry and
  // the largest of each clause, and taper as a producer if any of them is one.
  int64_t Largest[] = {Where.asksForWhole(), Where.Tile, Where.Depth,
                       Asked.Produces};
  MPI_Bcast(&Asked, sizeof Asked, MPI_BYTE, 0, Given.Comm);
  MPI_Allreduce(MPI_IN_PLACE, Largest, std::ssize(Largest), MPI_INT64_T,
                MPI_MAX, Given.Comm);
  Asked.Tile = Largest[0] ? WholeMessage : Largest[1];
  Asked.Depth = static_cast<int>(Largest[2]);
  Asked.Produces = Largest[3];
  return Asked;
}

/// Fills in the first that is given of environment, file, clause and default.
Choice Policy::combine(const Requested &Asked,
                       std::optional<int64_t> MessageBytes) const {
  const Settings &S = *Given.Environment;
  const int64_t Tile = Given.Way.BatchBytes.value_or(
      usualTile(MessageBytes.value_or(AssumedMessage), Given.Way.Levels));
  // A rank has a peer at each level, and their tiles would crowd one link.
  const int Depth =
      std::max(DefaultDepth / Given.Way.Levels, LeastDefaultDepth);
  const auto FirstOf = [](auto Tuned, auto Clause, auto Default) {
    return Tuned ? Tuned : Clause ? Clause : Default;
  };
  return {
      .Tile = Asked.Tile == WholeMessage
                  ? Asked.Tile
                  : S.Tile.value_or(FirstOf(Asked.TunedTile, Asked.Tile, Tile)),
      .Shrinks = Asked.Produces ? Taper::End : Taper::Start,
      .Depth = S.Depth.value_or(FirstOf(Asked.TunedDepth, Asked.Depth, Depth)),
      .Via = S.Via.value_or(Asked.Via)};
}

/// A guess from what never varies between runs.
Policy::Verdict Policy::guess(const Requested &Asked,
                              std::optional<int64_t> MessageBytes) const {
  if (Given.SharedMemory)
    return {false, "all ranks share memory, so a transfer needs the core too"};
  const int Messages = hasBlockPerRank(Given.Op) ? Given.Ranks - 1 : 1;
  if (Asked.Tile == 0 && MessageBytes &&
      *MessageBytes * Messages < SmallestExchange)
    return {false, "the message is small"};
  return {true, "the default for this message"};
}

/// Gives nothing if the choice is to be learned.
std::optional<Policy::Verdict>
Policy::rule(const Requested &Asked,
             std::optional<int64_t> MessageBytes) const {
  const Settings &S = *Given.Environment;
  if (isCollective(Given.Wire) && (Given.Ranks == 1 || MessageBytes == 0))
    return Verdict{false, "no bytes go to another rank"};
  if (S.How == Mode::Stream || S.Tile || S.Depth)
    return Verdict{true, "the environment asks for a stream"};
  if (Asked.Streams)
    return Verdict{*Asked.Streams, "the tuning file says so"};
  if (S.Check)
    return Verdict{true, "SHINGLE_CHECK can verify only a stream"};
  if (Given.Way.BatchBytes)
    return Verdict{true, "small messages travel faster in batches"};
  if (Asked.Tile == 0 && MessageBytes && *MessageBytes < SmallestTiledMessage)
    return Verdict{false, "the message is small"};
  const Verdict Guess = guess(Asked, MessageBytes);
  // What an early send gains shows only at its receiver.
  if (Given.Wire == Protocol::Ordinary)
    return Guess.Streams && !Asked.Produces ? std::nullopt
                                            : std::optional(Guess);
  // A matched receive takes whatever its sender has chosen.
  if (Given.Op == mpi::Op::Recv)
    return Guess;
  // Timing may choose only among ways that give the same bits.
  if (Given.Bits == Rounding::ByTile ||
      (Given.Bits == Rounding::ByAlgorithm && (!Guess.Streams || Asked.Tile)))
    return Guess;
  return std::nullopt;
}

void Policy::start(const Site &Where, std::optional<int64_t> MessageBytes,
                   bool BesideWork) {
  Commitments += mustAgree();
  Verdict First{false, "SHINGLE_MODE is off"};
  if (Given.Environment->How != Mode::Off) {
    const Requested Asked =
        requestedBy(Where, MessageBytes.value_or(0), BesideWork);
    Streaming = combine(Asked, MessageBytes);
    FixedPoll = Given.Environment->PollMicroseconds
                    ? Given.Environment->PollMicroseconds
                    : Asked.PollMicroseconds;
    const std::optional<Verdict> Ruled = rule(Asked, MessageBytes);
    First = Ruled.value_or(guess(Asked, MessageBytes));
    Raced = !Ruled && Given.Wire == Protocol::Ordinary;
    if (!Ruled && !Raced)
      startLearning(First.Streams, Asked, MessageBytes);
  }
  Streaming.Why = First.Why;
  Blocks = !First.Streams;
  FirstBytes = MessageBytes.value_or(0);
  Started = true;
}

void Policy::startLearning(bool StreamsFirst, const Requested &Asked,
                           std::optional<int64_t> MessageBytes) {
  Learner::Prior Prior{StreamsFirst, Streaming.Tile, Streaming.Tile,
                       Streaming.Tile};
  // A matched send with no work of its own streams for the receiver's sake.
  Prior.FavourStreaming = Given.Wire == Protocol::Matched && !Asked.BesideWork;
  Prior.MayBlock = Given.Bits == Rounding::Never;
  if (Asked.Tile == 0) {
    Prior.SmallestTile = withRoomForHeaders(SmallestTile);
    Prior.LargestTile = std::clamp(MessageBytes.value_or(INT64_MAX) / 2,
                                   Prior.Tile, LargestTile);
  }
  Tuner.emplace(Prior, [Wire = Given.Wire,
                        Comm = Given.Comm](std::span<int64_t> Costs) {
    if (isCollective(Wire))
      MPI_Allreduce(MPI_IN_PLACE, Costs.data(), static_cast<int>(Costs.size()),
                    MPI_INT64_T, MPI_MAX, Comm);
  });
}

void Policy::learn(std::optional<int64_t> MessageBytes) {
  const bool Explains = Tuner->agreesNext() && Given.Environment->Report;
  const int64_t Tile = Tuner->next();
  Blocks = Tile == Learner::Blocking;
  Streaming.Tile = Tile;
  LatestBytes = MessageBytes.value_or(0);
  if (Explains) {
    Explanation[Tuner->explain().copy(Explanation.data(),
                                      Explanation.size() - 1)] = '\0';
    Streaming.Why = Explanation.data();
  }
}

Choice Policy::choose(const Site &Where, std::optional<int64_t> MessageBytes,
                      bool BesideWork) {
  ++Commitments;
  if (!Returned.empty()) {
    const Choice Again = Returned.back();
    Returned.pop_back();
    return Again;
  }
  if (!Started)
    start(Where, MessageBytes, BesideWork);
  if (Tuner)
    learn(MessageBytes);
  if (Blocks)
    return {.Why = Streaming.Why};
  Choice Chosen = Streaming;
  Chosen.PollMicroseconds =
      FixedPoll.value_or(defaultPollMicroseconds(Chosen.Tile));
  // Sites may share a policy and yet differ in this clause. Only the ranks of a
  // matched collective cannot each follow their own, and they have agreed.
  if (Where.asksForWhole() && Given.Wire != Protocol::MatchedCollective)
    Chosen.Tile = WholeMessage;
  Chosen.How = deliveryOf(Chosen.Tile);
  assert(Chosen.streams() && Chosen.Depth > 0);
  return Chosen;
}

void Policy::takeBack(const Choice &Unused) {
  assert(Commitments > 0);
  // Ranks that never asked will start this policy from the size of a later
  // call, so this rank must too.
  if (--Commitments == 0)
    *this = Policy(Given);
  else if (Tuner)
    Returned.push_back(Unused);
}

void Policy::countBypass() {
  ++Commitments;
  if (Tuner) {
    Tuner->next();
    Tuner->finished(0);
  }
}

void Policy::finished(double Seconds) {
  if (!Tuner)
    return;
  // One policy's messages differ in size by up to a factor of two.
  const double Scale = LatestBytes ? 1.0 * FirstBytes / LatestBytes : 1;
  Tuner->finished(static_cast<int64_t>(Seconds * Scale * 1e9));
}

} // namespace shingle::runtime
