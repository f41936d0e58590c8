// Layers the environment, tuning files and clauses into a choice, and leaves
// what they do not settle to a Learner.
#include "Policy.h"

#include "shingle/shingle.h"

#include <algorithm>
#include <bit>

namespace shingle {

static constexpr int64_t SmallestTile = 8 << 10, LargestUsualTile = 128 << 10,
                         LargestTile = 4 << 20;
static constexpr int64_t TilesPerLevel = 16;
static constexpr int DefaultDepth = 16;
static constexpr int DefaultPollMicroseconds = 250;
static constexpr int64_t SmallestExchange = 128 << 10;

/// Common MPI libraries buffer a batch of this size, as they would have
/// buffered the small messages in it.
static constexpr int64_t DefaultBatch = 4000;

/// Packets and eager buffers come in powers of two. A tile that filled them
/// exactly would need one more for the MPI library's header.
static constexpr int64_t withRoomForHeaders(int64_t Bytes) {
  return Bytes - Bytes / 32;
}

bool Policy::mustAgree(const Site &Where) const {
  if (Given.Comm == MPI_COMM_NULL || !Returned.empty())
    return false;
  if (!Started)
    return Where.Match && Given.Environment->How != Mode::Off;
  return Student && Student->agreesNext();
}

Policy::Wishes Policy::wishesOf(const Site &Where, int64_t MessageBytes) const {
  Wishes Asked{.Tile = Where.Tile, .Depth = Where.Depth};
  const std::optional<SiteSetting> Entry =
      findTuning(Given.Tuning.get(), Where, Given.Ranks, MessageBytes);
  if (Entry) {
    Asked.Streams = Entry->Stream;
    Asked.TunedTile = Entry->Tile;
    Asked.TunedDepth = Entry->Depth;
    Asked.PollMicroseconds = Entry->PollMicroseconds;
    Asked.Via =
        Entry->Transport == "ledger" ? Transport::Ledger : Transport::Messages;
  }
  if (!mustAgree(Where))
    return Asked;

  // The sites of a match may differ. Rank 0's entry wins, and the largest
  // clauses.
  MPI_Bcast(&Asked, sizeof Asked, MPI_BYTE, 0, Given.Comm);
  int64_t Largest[] = {Where.Tile == SHINGLE_WHOLE, Where.Tile, Where.Depth};
  MPI_Allreduce(MPI_IN_PLACE, Largest, 3, MPI_INT64_T, MPI_MAX, Given.Comm);
  Asked.Tile = Largest[0] ? int64_t{SHINGLE_WHOLE} : Largest[1];
  Asked.Depth = static_cast<int>(Largest[2]);
  return Asked;
}

int64_t Policy::usualTile(std::optional<int64_t> MessageBytes) const {
  if (Given.Fusion)
    return DefaultBatch;
  // The last tile has to cross every level of a tree.
  const bool Tree = Given.Comm != MPI_COMM_NULL && !hasBlockPerRank(Given.Op);
  const int Levels = Tree ? std::bit_width(Given.Ranks - 1U) : 1;
  const int64_t Share =
      MessageBytes.value_or(INT64_MAX) / (TilesPerLevel * std::max(Levels, 1));
  return withRoomForHeaders(std::bit_floor<uint64_t>(
      std::clamp(Share, SmallestTile, LargestUsualTile)));
}

/// Fills in the first that is given of environment, file, clause and default.
Choice Policy::layer(const Wishes &Asked,
                     std::optional<int64_t> MessageBytes) const {
  const Settings &S = *Given.Environment;
  const int64_t Usual = usualTile(MessageBytes);
  const auto FirstOf = [](auto Tuned, auto Clause, auto Default) {
    return Tuned ? Tuned : Clause ? Clause : Default;
  };
  return {.Streams = true,
          .Tile = Asked.Tile == SHINGLE_WHOLE
                      ? Asked.Tile
                      : S.Tile.value_or(
                            FirstOf(Asked.TunedTile, Asked.Tile, Usual)),
          .Depth = S.Depth.value_or(
              FirstOf(Asked.TunedDepth, Asked.Depth, DefaultDepth)),
          .PollMicroseconds = S.PollMicroseconds.value_or(
              Asked.PollMicroseconds.value_or(DefaultPollMicroseconds)),
          .Via = S.Via.value_or(Asked.Via)};
}

/// A guess from what never varies between runs.
Policy::Verdict Policy::guess(const Wishes &Asked,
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
Policy::rule(const Site &Where, const Wishes &Asked,
             std::optional<int64_t> MessageBytes) const {
  const Settings &S = *Given.Environment;
  const bool Collective = Given.Comm != MPI_COMM_NULL;
  if (Collective && (Given.Ranks == 1 || MessageBytes == 0))
    return Verdict{false, "no bytes go to another rank"};
  if (S.How == Mode::Stream || S.Tile || S.Depth)
    return Verdict{true, "the environment asks for a stream"};
  if (Asked.Streams)
    return Verdict{*Asked.Streams, "the tuning file says so"};
  if (Given.Fusion)
    return Verdict{true, "small messages travel faster in batches"};
  if (Asked.Tile == 0 && MessageBytes && *MessageBytes < 2 * SmallestTile)
    return Verdict{false, "the message is small"};
  // Timing must not choose how a sum rounds. Of point-to-point calls, only a
  // matched send has a way of travelling to choose.
  if (Given.MayRound ||
      (!Collective && (!Where.Match || Given.Op == Operation::Recv)))
    return guess(Asked, MessageBytes);
  return std::nullopt;
}

void Policy::start(const Site &Where, std::optional<int64_t> MessageBytes,
                   bool BesideWork) {
  Verdict First{false, "SHINGLE_MODE is off"};
  if (Given.Environment->How != Mode::Off) {
    const Wishes Asked = wishesOf(Where, MessageBytes.value_or(0));
    Streaming = layer(Asked, MessageBytes);
    const std::optional<Verdict> Ruled = rule(Where, Asked, MessageBytes);
    First = Ruled.value_or(guess(Asked, MessageBytes));
    if (!Ruled)
      startLearning(First.Streams, /*TileIsFixed=*/Asked.Tile != 0, BesideWork,
                    MessageBytes);
  }
  Streaming.Why = First.Why;
  Blocks = !First.Streams;
  FirstBytes = MessageBytes.value_or(0);
  Started = true;
}

void Policy::startLearning(bool Hopeful, bool TileIsFixed, bool BesideWork,
                           std::optional<int64_t> MessageBytes) {
  // A matched send with no work of its own streams for the receiver's sake.
  Learner::Prior Prior{Hopeful, Streaming.Tile, Streaming.Tile, Streaming.Tile,
                       /*FavourStreaming=*/Given.Comm == MPI_COMM_NULL &&
                           !BesideWork};
  if (!TileIsFixed) {
    Prior.SmallestTile = withRoomForHeaders(SmallestTile);
    Prior.LargestTile = std::clamp(MessageBytes.value_or(INT64_MAX) / 2,
                                   Prior.Tile, LargestTile);
  }
  Student.emplace(Prior, [Comm = Given.Comm](std::span<int64_t> Costs) {
    if (Comm != MPI_COMM_NULL)
      MPI_Allreduce(MPI_IN_PLACE, Costs.data(), static_cast<int>(Costs.size()),
                    MPI_INT64_T, MPI_MAX, Comm);
  });
}

void Policy::learn(std::optional<int64_t> MessageBytes) {
  const bool Agrees = Student->agreesNext();
  const int64_t Tile = Student->next();
  Blocks = Tile == Learner::Blocking;
  Streaming.Tile = Tile;
  LatestBytes = MessageBytes.value_or(0);
  if (Agrees) {
    Lesson[Student->explain().copy(Lesson.data(), Lesson.size() - 1)] = '\0';
    Streaming.Why = Lesson.data();
  }
}

Choice Policy::choose(const Site &Where, std::optional<int64_t> MessageBytes,
                      bool BesideWork) {
  if (!Returned.empty()) {
    const Choice Again = Returned.back();
    Returned.pop_back();
    return Again;
  }
  if (!Started)
    start(Where, MessageBytes, BesideWork);
  if (Student)
    learn(MessageBytes);
  if (Blocks)
    return {.Why = Streaming.Why};
  Choice Chosen = Streaming;
  // Sites may share a policy, and not the clause. A collective match has
  // agreed.
  if (Where.Tile == SHINGLE_WHOLE &&
      (!Where.Match || Given.Comm == MPI_COMM_NULL))
    Chosen.Tile = SHINGLE_WHOLE;
  return Chosen;
}

void Policy::countBypass() {
  if (Student) {
    Student->next();
    Student->finished(0);
  }
}

void Policy::finished(const Choice &, double Seconds) {
  if (!Student)
    return;
  // One policy's messages differ in size by up to a factor of two.
  const double Scale = LatestBytes ? 1.0 * FirstBytes / LatestBytes : 1;
  Student->finished(static_cast<int64_t>(Seconds * Scale * 1e9));
}

} // namespace shingle
