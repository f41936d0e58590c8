// Chooses the transport of a call.
#include "Runtime/Transport/Transports.h"

#include "Runtime/Transport/Openers.h"
#include "Runtime/Transport/TileMessages.h"

#include <bit>
#include <cassert>

namespace shingle::runtime {

namespace {

using Query = const TransportQuery &;

template <Protocol Wanted> bool speaks(Query Q) { return Q.Wire == Wanted; }

template <mpi::Op... Listed> bool isOneOf(Query Q) {
  return ((Q.Args.Op == Listed) || ...);
}

/// The operations are listed, since a pattern does not tell a result: a scan
/// has the pattern of MPI_Allreduce.
bool fitsTrees(Query Q) {
  using enum mpi::Op;
  return Q.How == Delivery::Tiled && isOneOf<Bcast, Reduce, Allreduce>(Q);
}

bool fitsStars(Query Q) {
  return isOneOf<mpi::Op::Reduce_scatter, mpi::Op::Reduce_scatter_block>(Q);
}

/// A tile passes every rank, so with many MPI's own algorithms are faster.
bool fitsChain(Query Q) {
  constexpr int LongestChain = 64;
  return Q.How == Delivery::Tiled && Q.Ranks <= LongestChain &&
         isOneOf<mpi::Op::Scan, mpi::Op::Exscan>(Q);
}

/// Whole messages too: a shadow communicator has no topology.
bool followsTopology(Query Q) { return traitsOf(Q.Args.Op).Neighbourhood; }

/// With many ranks, MPI's own algorithms beat a message to every peer.
bool fitsSlices(Query Q) {
  constexpr int MostDirectRanks = 64;
  return Q.How == Delivery::Tiled && Q.Ranks > MostDirectRanks &&
         isOneOf<mpi::Op::Alltoall, mpi::Op::Allgather>(Q);
}

/// In a reduce-scatter, the owner of a block receives it from every rank before
/// it combines. With uneven counts, that could take far more memory than the
/// message has.
bool isLopsided(Query Q) {
  if (Q.Args.Op != mpi::Op::Reduce_scatter)
    return false;
  int64_t Most = 0, Total = 0;
  for (int P = 0; P < Q.Ranks; ++P) {
    Most = std::max(Most, Q.Args.In.Counts[P]);
    Total += Q.Args.In.Counts[P];
  }
  return (Q.Ranks - 1) * Most > 4 * Total;
}

/// The rows below this one only copy, but for that of the stars.
bool staysWhole(Query Q) {
  return Q.How == Delivery::Whole || Q.Ranks - 1 > MostPostedReceives ||
         isLopsided(Q) || (isReduction(Q.Args.Op) && !fitsStars(Q));
}

bool asksForRings(Query Q) { return Q.Rings; }
bool always(Query) { return true; }

int oneHop(int) { return 1; }
int allHops(int Ranks) { return std::max(Ranks - 1, 1); }
int treeHeight(int Ranks) {
  return std::max<int>(std::bit_width(Ranks - 1U), 1);
}

using enum Transport::Resource;

// clang-format off
constexpr Transport Table[] = {
  // Name      Applies                     Needs       Levels      Open
  {"ordinary", speaks<Protocol::Ordinary>, None,       oneHop,     openOrdinaryStream},
  {"matched",  speaks<Protocol::Matched>,  None,       oneHop,     openMatchedStream},
  {"links",    followsTopology,            None,       oneHop,     openNeighbourStream},
  {"chain",    fitsChain,                  None,       allHops,    openScanStream},
  {"trees",    fitsTrees,                  None,       treeHeight, openTreeStream},
  {"slices",   fitsSlices,                 NextShadow, oneHop,     openSliceStream},
  {"whole",    staysWhole,                 NextShadow, oneHop,     openWholeStream},
  {"stars",    fitsStars,                  None,       oneHop,     openTreeStream},
  {"rings",    asksForRings,               Rings,      oneHop,     openRingStream},
  {"peers",    always,                     None,       oneHop,     openPeerStream}};
// clang-format on

/// MPI requires equal sizes at both ends, though a library may not notice.
void requireEqualEnds(const StreamSetup &Setup, const CallBuffers &Data) {
  const auto Own = [&](const Side &S) {
    return S.blockFor(Setup.Context->rankInfo().Rank).Bytes;
  };
  if (!Data.Out.Blocks.empty() && !Data.In.Blocks.empty() &&
      Own(Data.Out) != Own(Data.In))
    fatal(Setup.Where,
          "this rank sends itself " + std::to_string(Own(Data.Out)) +
              " bytes but receives " + std::to_string(Own(Data.In)) +
              "; a collective needs equal sizes at both ends");
}

} // namespace

const Transport &chooseTransport(const TransportQuery &Query) {
  assert(Query.How != Delivery::Blocking);
  return *std::ranges::find_if(
      Table, [&](const Transport &Row) { return Row.Applies(Query); });
}

bool Transport::openingBlocks(const CommContext &Context) const {
  return (Needs == NextShadow &&
          !Context.hasShadow(Context.nextCollectiveShadow())) ||
         (Needs == Rings && !Context.hasRings());
}

std::unique_ptr<Stream> Transport::open(StreamSetup Setup,
                                        CallBuffers Data) const {
  if (!isPointToPoint(Setup.Args.Op) && !traitsOf(Setup.Args.Op).Neighbourhood)
    requireEqualEnds(Setup, Data);
  // The report shows what was used, and not what was asked for.
  Setup.Chosen.Via = Needs == Rings ? Medium::Rma : Medium::Messages;
  return Open(Setup, std::move(Data));
}

std::unique_ptr<Stream> adoptRequest(StreamSetup Setup, CallBuffers Data,
                                     MPI_Request Request) {
  Setup.Chosen.Via = Medium::Messages;
  return openAdoptedStream(Setup, std::move(Data), Request);
}

} // namespace shingle::runtime
