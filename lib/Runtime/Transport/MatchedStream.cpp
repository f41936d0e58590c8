// Point-to-point messages between sites with the same `match`. There is no
// collective to agree in, so the sender decides: it sends a control message and
// then the tiles, in order, on the program's communicator and tag. The receiver
// takes source and tag from the control message, and posts a receive for every
// tile.
#include "Runtime/Transport/Openers.h"
#include "Runtime/Transport/TileMessages.h"

#include <cstring>

namespace shingle::runtime {
namespace {

class MatchedStream final : public Stream {
public:
  MatchedStream(const StreamSetup &Setup, CallBuffers Given)
      : Stream(Setup, std::move(Given)) {
    Data.Out.cut(Rule);
    Enclosing = Data.Out.Tiles.size() < 2 &&
                ControlMessage::buffersAlone(Data.Out.bytes());
    if (Enclosing)
      Data.Out.leaveWhole();
    Data.In.leaveWhole();
    Provisional = !Data.In.Tiles.empty();
  }

  std::optional<OrderConstraint> unposted(Direction Way) const override {
    const Call &C = Setup.Args;
    if (Way == Direction::In)
      return Provisional
                 ? std::optional(OrderConstraint{C.Comm, C.In.Peer, C.In.Tag})
                 : std::nullopt;
    if (Posted == Data.Out.Tiles.size())
      return std::nullopt;
    // A receive with any tag sees the order of control messages with different
    // tags.
    return OrderConstraint{C.Comm, C.Out.Peer,
                           Control ? C.Out.Tag : MPI_ANY_TAG};
  }

  bool needsPolling() const override { return Provisional; }

  void advance() override {
    startForwarded();
    if (Listening && Provisional)
      listen();
    if (!Control && unposted(Direction::Out))
      sendControlMessage();
    if (Control)
      sendTiles();
  }

private:
  enum Purpose { SentControl, SentTile, ReceivedTile };

  void start(Tile &T) override { Listening |= T.Way == Direction::In; }

  void count(const Tile &T) {
    ++Posted;
    if (Setup.Args.Out.Peer != here().Rank)
      countSent(T.Packed.size());
  }

  void sendControlMessage() {
    const Call &C = Setup.Args;
    Tile &First = Data.Out.Tiles.front();
    // A probe reports the message as soon as its control message is there, and
    // that may tell the peer to use a file that the work is not done with.
    const bool AwaitsFile =
        feeder() && !feeder()->FileSteps.empty() &&
        std::ranges::count(Data.Out.Tiles, Tile::Waiting, &Tile::State) > 0;
    if ((Enclosing && First.State != Tile::Started) || AwaitsFile ||
        wouldOvertake(Direction::Out, {C.Comm, C.Out.Peer, C.Out.Tag}))
      return;
    Descending = startOf(First) > startOf(Data.Out.Tiles.back());
    if (Enclosing) {
      char *Room = Control.emplace().enclose(First.Packed.size());
      if (!First.Packed.empty())
        std::memcpy(Room, Data.Out.wire(First), First.Packed.size());
      count(First);
      finish(First);
    } else {
      const int64_t Bytes = Data.Out.bytes();
      Control.emplace(
          TileHeader{Bytes, Rule.tileBytes(Bytes), Rule.Shrinks, Descending});
    }
    if (C.Out.Peer != MPI_PROC_NULL)
      post({nullptr, SentControl}, [&](MPI_Request *Request) {
        return Setup.Context->Matching.send(*Control, C.Out.Peer, C.Out.Tag,
                                            C.Op == mpi::Op::Ssend, Request);
      });
  }

  void sendTiles() {
    const Call &C = Setup.Args;
    std::vector<Tile> &Tiles = Data.Out.Tiles;
    while (Posted < Tiles.size() && Travelling < Setup.Chosen.Depth) {
      Tile &T = Tiles[Descending ? Tiles.size() - 1 - Posted : Posted];
      if (T.State != Tile::Started)
        return;
      count(T);
      ++Travelling;
      post({&T, SentTile}, [&](MPI_Request *Request) {
        return sendOf(Data.Out, T, /*Leads=*/T.Number == 0)(
            Data.Out.wire(T), T.Packed.size(), MPI_BYTE, C.Out.Peer, C.Out.Tag,
            C.Comm, Request);
      });
    }
  }

  void listen() {
    const Message &M = Setup.Args.In;
    if (M.Peer == MPI_PROC_NULL)
      accept({MPI_PROC_NULL, MPI_ANY_TAG, {}, nullptr});
    else if (!wouldOvertake(Direction::In, *unposted(Direction::In)))
      if (const auto Found =
              Setup.Context->Matching.collect(M.Peer, M.Tag, Setup.Where))
        accept(*Found);
  }

  void accept(const MatchedMessage &Found) {
    const bool Fits = Found.Size.Bytes <= Data.In.bytes();
    setStatus(&Outcome.emplace(), Found.Source, Found.Tag,
              Fits ? Found.Size.Bytes : 0);
    if (!Fits)
      return discard(Found);
    recutReceive(Found.Source, Found.Size);
    std::vector<Tile> &Tiles = Data.In.Tiles;
    if (Found.Size.TileBytes == 0) {
      if (Found.Size.Bytes > 0)
        std::memcpy(Data.In.wire(Tiles[0]), Found.Enclosed.get(),
                    Found.Size.Bytes);
      return finish(Tiles[0]);
    }
    for (size_t N = 0; N < Tiles.size(); ++N) {
      Tile &T = Tiles[Found.Size.Descending ? Tiles.size() - 1 - N : N];
      receive(Found, &T, Data.In.wire(T), T.Packed.size());
    }
  }

  /// A message that is too long is taken off the wire all the same.
  void discard(const MatchedMessage &Found) {
    Error = MPI_ERR_TRUNCATE;
    recutReceive(Found.Source, {});
    finish(Data.In.Tiles[0]);
    if (Found.Size.TileBytes == 0)
      return;
    std::vector<Interval> Tiles = Found.Size.cut().tiles(Found.Size.Bytes);
    if (Found.Size.Descending)
      std::ranges::reverse(Tiles);
    Discarded = Buffer(Found.Size.Bytes);
    for (const Interval Packed : Tiles)
      receive(Found, nullptr, Discarded.data() + Packed.Begin, Packed.size());
  }

  void receive(const MatchedMessage &Found, Tile *T, char *To, int64_t Bytes) {
    post({T, ReceivedTile}, [&](MPI_Request *Request) {
      return MPI_Irecv(To, Bytes, MPI_BYTE, Found.Source, Found.Tag,
                       Setup.Args.Comm, Request);
    });
  }

  void onCompletion(Ticket Meaning, const MPI_Status &) override {
    if (Meaning.Subject)
      finish(*static_cast<Tile *>(Meaning.Subject));
    Travelling -= Meaning.Number == SentTile;
  }

  const Segmentation Rule{Setup.Chosen.Tile, Setup.Chosen.Shrinks};
  std::optional<ControlMessage> Control;
  bool Enclosing, Descending = false, Listening = false;
  size_t Posted = 0;
  int Travelling = 0;
  Buffer Discarded;
};

} // namespace

std::unique_ptr<Stream> openMatchedStream(const StreamSetup &Setup,
                                          CallBuffers Data) {
  return std::make_unique<MatchedStream>(Setup, std::move(Data));
}

} // namespace shingle::runtime
