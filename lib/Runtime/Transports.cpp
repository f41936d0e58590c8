// Chooses the transport of a call.
#include "Transports.h"

#include "shingle/shingle.h"

namespace shingle {

/// Beyond this, MPI's own algorithms beat a message to every peer.
static constexpr int MostDirectRanks = 64;

static bool byCollectives(const StreamSetup &Setup) {
  const Operation Op = Setup.Args.Op;
  const Traits &T = traitsOf(Op);
  const bool EqualBlocks =
      T.Out.What == Flow::Equal || T.In.What == Flow::Equal;
  return Setup.Chosen.Tile == SHINGLE_WHOLE || isReduction(Op) ||
         Op == Operation::Bcast ||
         (EqualBlocks && Setup.Link->place().Ranks > MostDirectRanks);
}

bool openingBlocks(const StreamSetup &Setup) {
  if (isPointToPoint(Setup.Args.Op))
    return false;
  const Channel &Link = *Setup.Link;
  if (byCollectives(Setup))
    return !Link.hasLane(Link.nextCollectiveLane());
  return Setup.Chosen.Via == Transport::Ledger ? !Link.hasLedger()
                                               : !Link.hasLane(0);
}

/// MPI requires equal sizes at both ends, though a library may not notice.
static void requireEqualEnds(const StreamSetup &Setup, const Shape &Data) {
  const auto Own = [&](const Half &H) {
    return H.blockFor(Setup.Link->place().Rank).Bytes;
  };
  if (!Data.Out.Blocks.empty() && !Data.In.Blocks.empty() &&
      Own(Data.Out) != Own(Data.In))
    fatal(Setup.Where,
          "this rank sends itself " + std::to_string(Own(Data.Out)) +
              " bytes but receives " + std::to_string(Own(Data.In)) +
              "; a collective needs equal sizes at both ends");
}

std::unique_ptr<Stream> openStream(const StreamSetup &Setup, Shape Data) {
  if (isPointToPoint(Setup.Args.Op))
    return (Setup.Where.Match ? openMatchedStream
                              : openPlainStream)(Setup, std::move(Data));
  requireEqualEnds(Setup, Data);
  if (byCollectives(Setup))
    return openCollectiveStream(Setup, std::move(Data));
  return (Setup.Chosen.Via == Transport::Ledger
              ? openLedgerStream
              : openPeerStream)(Setup, std::move(Data));
}

} // namespace shingle
