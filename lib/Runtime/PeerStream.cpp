// An exchange by MPI_Isend and MPI_Irecv. Ranks finish tiles in different
// orders, so all receives are posted at the start, tagged by tile, and the
// depth limits only the sends.
#include "Exchange.h"
#include "Transports.h"

namespace shingle {
namespace {

class PeerStream final : public Exchange {
public:
  PeerStream(const StreamSetup &Setup, Shape Data)
      : Exchange(Setup, std::move(Data)) {}

  std::optional<Claim> claim(Direction Way) const override {
    if (Way == Direction::In || allPosted())
      return std::nullopt;
    return Tags.claim();
  }

  void advance() override {
    if (Waiting && !heldBack(Direction::Out, Tags.claim())) {
      Waiting = false;
      for (int Peer = 0; Peer < here().Ranks; ++Peer)
        pump(Peer);
    }
  }

private:
  void receive(Tile &T) override {
    post({&T}, [&](MPI_Request *Request) {
      return MPI_Irecv(Data.In.wire(T), T.Packed.size(), MPI_BYTE,
                       Data.In.blockOf(T).Peer, Tags.First + T.Number,
                       Tags.Comm, Request);
    });
  }

  void pump(int Peer) override {
    while (Tile *T = Waiting ? nullptr : nextFor(Peer))
      post({T, Peer}, [&](MPI_Request *Request) {
        return sendOf(Data.Out, *T)(Data.Out.wire(*T), T->Packed.size(),
                                    MPI_BYTE, Peer, Tags.First + T->Number,
                                    Tags.Comm, Request);
      });
  }

  void completed(Ticket Meaning, const MPI_Status &) override {
    Tile &T = *static_cast<Tile *>(Meaning.Subject);
    if (T.Way == Direction::In)
      return finish(T);
    delivered(T, Meaning.Number);
    pump(Meaning.Number);
  }

  const TagRange Tags{*Setup.Link};
  /// For an earlier stream with the same tags to post its last send.
  bool Waiting = heldBack(Direction::Out, Tags.claim());
};

} // namespace

std::unique_ptr<Stream> openPeerStream(const StreamSetup &Setup, Shape Data) {
  return std::make_unique<PeerStream>(Setup, std::move(Data));
}

} // namespace shingle
