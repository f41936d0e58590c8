// The rule of `auto`: stream where a network carries enough bytes to matter.
#include "Policy.h"

#include "shingle/shingle.h"

#include <algorithm>

namespace shingle {

static constexpr int64_t SmallestTile = 8 << 10, LargestTile = 64 << 10;
static constexpr int DefaultDepth = 8;
static constexpr int DefaultPollMicroseconds = 100;
static constexpr int64_t SmallestExchange = 128 << 10;

/// Common MPI libraries buffer a batch of this size, as they would have
/// buffered the small messages in it.
static constexpr int64_t DefaultBatch = 4000;

bool Policy::mustAgree(const Site &Where) const {
  return Where.Match && Given.Comm != MPI_COMM_NULL && !Agreed &&
         Given.Environment->How != Mode::Off;
}

/// The sites of a match may differ in their clauses. The largest win.
Policy::Clauses Policy::clausesOf(const Site &Where) {
  if (mustAgree(Where)) {
    int64_t Largest[] = {Where.Tile == SHINGLE_WHOLE, Where.Tile, Where.Depth};
    MPI_Allreduce(MPI_IN_PLACE, Largest, 3, MPI_INT64_T, MPI_MAX, Given.Comm);
    Agreed = {Largest[0] ? int64_t{SHINGLE_WHOLE} : Largest[1], Largest[2]};
  }
  return Agreed.value_or(Clauses{Where.Tile, Where.Depth});
}

bool Policy::isSmall(int64_t MessageBytes) const {
  const Traits &T = traitsOf(Given.Op);
  const int Messages =
      T.Out.What == Flow::One && T.In.What == Flow::One ? 1 : Given.Ranks - 1;
  return MessageBytes < 2 * SmallestTile ||
         MessageBytes * Messages < SmallestExchange;
}

const char *Policy::reasonToBlock(const Clauses &Asked,
                                  std::optional<int64_t> MessageBytes) const {
  const Settings &S = *Given.Environment;
  if (S.How == Mode::Off)
    return "SHINGLE_MODE is off";
  if (Given.Comm != MPI_COMM_NULL && (Given.Ranks == 1 || MessageBytes == 0))
    return "no bytes go to another rank";
  if (S.How == Mode::Stream || S.Tile || S.Depth || Given.Fusion)
    return nullptr;
  if (Given.SharedMemory)
    return "all ranks share memory, so a transfer needs the core too";
  if (Asked.Tile == 0 && MessageBytes && isSmall(*MessageBytes))
    return "the message is small";
  return nullptr;
}

Choice Policy::choose(const Site &Where, std::optional<int64_t> MessageBytes) {
  const Settings &S = *Given.Environment;
  const Clauses Asked = clausesOf(Where);
  const char *Why = reasonToBlock(Asked, MessageBytes);
  Blocked = Why != nullptr;
  if (Blocked)
    return {.Why = Why};

  const int64_t Usual = Given.Fusion
                            ? DefaultBatch
                            : std::clamp(MessageBytes.value_or(INT64_MAX) / 16,
                                         SmallestTile, LargestTile);
  return {.Streams = true,
          .Tile = Asked.Tile == SHINGLE_WHOLE
                      ? Asked.Tile
                      : S.Tile.value_or(Asked.Tile ? Asked.Tile : Usual),
          .Depth = S.Depth.value_or(Asked.Depth ? Asked.Depth : DefaultDepth),
          .PollMicroseconds =
              S.PollMicroseconds.value_or(DefaultPollMicroseconds),
          .Via = S.Via.value_or(Transport::Messages),
          .Why = S.How == Mode::Stream || S.Tile || S.Depth
                     ? "the environment asks for a stream"
                     : "the default for this message"};
}

} // namespace shingle
