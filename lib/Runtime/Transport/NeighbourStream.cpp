// A neighbourhood collective, by a message for each tile and link. Two ranks
// may have several links, so the tags are shared out among the lanes.
#include "Runtime/Mpi/Neighbours.h"
#include "Runtime/Transport/Openers.h"
#include "Runtime/Transport/SendQueue.h"
#include "Runtime/Transport/TileMessages.h"

namespace shingle::runtime {
namespace {

class NeighbourStream final : public Stream {
public:
  NeighbourStream(const StreamSetup &Setup, CallBuffers Given)
      : Stream(Setup, std::move(Given)) {
    const Segmentation Rule{Setup.Chosen.Tile, Setup.Chosen.Shrinks, MostTiles};
    Data.Out.cut(Rule);
    Data.In.cut(Rule);
    const int Readers =
        Shared ? std::ssize(Peers) - std::ranges::count(Peers, MPI_PROC_NULL)
               : 1;
    Undelivered.assign(Data.Out.Tiles.size(), Readers);
    Unposted = std::ssize(Data.Out.Tiles) * Readers;
  }

  std::optional<OrderConstraint> unposted(Direction Way) const override {
    return Tags.unposted(Way, Unposted == 0);
  }

  void advance() override {
    if (Tags.endWait())
      for (int Link = 0; Link < std::ssize(Peers); ++Link)
        pump(Link);
  }

private:
  int tagOf(const Tile &T, int Lane) const {
    return Tags.of(T) + Lane * MostTiles;
  }

  void start(Tile &T) override {
    if (T.Way == Direction::In)
      return post({&T}, [&](MPI_Request *Request) {
        return MPI_Irecv(Data.In.wire(T), T.Packed.size(), MPI_BYTE,
                         Data.In.blockOf(T).Peer, tagOf(T, Lane.In[T.Block]),
                         Tags.comm(), Request);
      });
    if (!Shared)
      return enqueue(T, T.Block);
    if (Undelivered[T.Number] == 0)
      return finish(T);
    for (int Link = 0; Link < std::ssize(Peers); ++Link)
      if (Peers[Link] != MPI_PROC_NULL)
        enqueue(T, Link);
  }

  void enqueue(Tile &T, int Link) {
    Queues[Link].push(T);
    pump(Link);
  }

  void pump(int Link) {
    SendQueue<Tile> &Sends = Queues[Link];
    while (Tile *T =
               Tags.waiting() ? nullptr : Sends.next(Setup.Chosen.Depth)) {
      const auto Send = sendOf(Data.Out, *T, Sends.unused());
      Sends.posted();
      --Unposted;
      if (Peers[Link] != here().Rank)
        countSent(T->Packed.size());
      post({T, Link}, [&](MPI_Request *Request) {
        return Send(Data.Out.wire(*T), T->Packed.size(), MPI_BYTE, Peers[Link],
                    tagOf(*T, Lane.Out[Link]), Tags.comm(), Request);
      });
    }
  }

  void onCompletion(Ticket Meaning, const MPI_Status &) override {
    Tile &T = *static_cast<Tile *>(Meaning.Subject);
    if (T.Way == Direction::In)
      return finish(T);
    if (--Undelivered[Data.Out.indexOf(T)] == 0)
      finish(T);
    Queues[Meaning.Number].delivered();
    pump(Meaning.Number);
  }

  const Neighbours &Around = *Neighbours::of(Setup.Args.Comm);
  const std::vector<int> &Peers = Around.peers(Direction::Out);
  const Lanes &Lane = *Around.lanes(Setup.Args.Op);
  /// One block goes along every link.
  const bool Shared = traitsOf(Setup.Args.Op).Out.What == Pattern::One;
  /// In a block. It is equal on all ranks.
  const int MostTiles =
      std::clamp<int>(MostPostedReceives / Lane.MostSources, 1,
                      MostTilesPerMessage / Lane.MostToOnePeer);
  TagRange Tags{*this, *Setup.Context};

  std::vector<SendQueue<Tile>> Queues{Peers.size()};
  std::vector<int> Undelivered; ///< By tile: along how many links.
  int64_t Unposted = 0;
};

} // namespace

std::unique_ptr<Stream> openNeighbourStream(const StreamSetup &Setup,
                                            CallBuffers Data) {
  return std::make_unique<NeighbourStream>(Setup, std::move(Data));
}

} // namespace shingle::runtime
