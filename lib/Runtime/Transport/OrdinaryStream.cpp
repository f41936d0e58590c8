// Point-to-point messages that stay as they are, so that the other end needs no
// pragma. They start as early as their memory allows, in the program's order.
#include "Runtime/Transport/Openers.h"

namespace shingle::runtime {
namespace {

class OrdinaryStream final : public Stream {
public:
  OrdinaryStream(const StreamSetup &Setup, CallBuffers Given,
                 MPI_Request Started)
      : Stream(Setup, std::move(Given)) {
    const bool MayCopy =
        Started == MPI_REQUEST_NULL && Data.Out.bytes() <= INT_MAX;
    Data.Out.Copies = MayCopy ? Staging::Packed : Staging::None;
    Data.In.Copies = Staging::None;
    Data.Out.leaveWhole();
    Data.In.leaveWhole();
    if (Replaces)
      Data.Out.stage();
    rearm(Started);
  }

  std::optional<OrderConstraint> unposted(Direction Way) const override {
    const Call &C = Setup.Args;
    // A receive with any tag sees the order of sends with different tags.
    if (Way == Direction::Out && SendToPost)
      return OrderConstraint{C.Comm, C.Out.Peer};
    if (Way == Direction::In && ReceiveToPost)
      return OrderConstraint{C.Comm, C.In.Peer, C.In.Tag};
    return std::nullopt;
  }

  void advance() override {
    // The data to send is copied as its tile starts.
    if (ready(Data.In) &&
        !(Replaces && Data.Out.Tiles[0].State == Tile::Waiting)) {
      ReceiveToPost = false;
      post({Data.In.Tiles.data()}, [&](MPI_Request *R) { return receive(R); });
    }
    if (ready(Data.Out)) {
      SendToPost = false;
      if (Setup.Args.Out.Peer != here().Rank)
        countSent(Data.Out.bytes());
      post({Data.Out.Tiles.data()}, [&](MPI_Request *R) { return send(R); });
    }
  }

private:
  /// A receive that was short, or from any source, has changed its tile.
  bool rearms() const override {
    return Data.In.Tiles.empty() ||
           (Setup.Args.In.Peer != MPI_ANY_SOURCE &&
            Data.In.Tiles[0].Packed.End == Data.In.Blocks[0].Bytes);
  }

  void rearm(MPI_Request Started) override {
    Adopted = Started;
    SendToPost = !Data.Out.Tiles.empty();
    ReceiveToPost = !Data.In.Tiles.empty();
  }

  bool ready(const Side &S) const {
    const auto Mine = unposted(S.Way);
    return Mine && S.Tiles[0].State == Tile::Started &&
           (Adopted != MPI_REQUEST_NULL || !wouldOvertake(S.Way, *Mine));
  }

  int receive(MPI_Request *Request) const {
    *Request = Adopted;
    return Adopted != MPI_REQUEST_NULL
               ? MPI_SUCCESS
               : Setup.Args.In.startReceive(Setup.Args.Comm, Request);
  }

  int send(MPI_Request *Request) const {
    Message M = Setup.Args.Out;
    if (Data.Out.staged()) {
      M.Buffer = Data.Out.wire(Data.Out.Tiles[0]);
      M.Count = Data.Out.bytes();
      M.Type = MPI_PACKED;
    }
    *Request = Adopted;
    return Adopted != MPI_REQUEST_NULL
               ? MPI_SUCCESS
               : M.startSend(Setup.Args.Op == mpi::Op::Ssend, Setup.Args.Comm,
                             Request);
  }

  void start(Tile &) override {}

  void onCompletion(Ticket Meaning, const MPI_Status &Result) override {
    Tile &T = *static_cast<Tile *>(Meaning.Subject);
    finish(T);
    if (T.Way == Direction::In || Data.In.Tiles.empty())
      Outcome = Result;
    if (T.Way == Direction::Out || Result.MPI_ERROR != MPI_SUCCESS)
      return;
    if (Setup.Args.In.Peer == MPI_PROC_NULL)
      return setStatus(&*Outcome, MPI_PROC_NULL, MPI_ANY_TAG, 0);
    MPI_Count Bytes = 0;
    MPI_Get_elements_x(&*Outcome, MPI_BYTE, &Bytes);
    T.Packed.End = Bytes;
    Data.In.Blocks[0].Peer = Result.MPI_SOURCE;
  }

  const bool Replaces = Setup.Args.Op == mpi::Op::Sendrecv_replace;
  MPI_Request Adopted;
  bool SendToPost, ReceiveToPost;
};

} // namespace

std::unique_ptr<Stream> openOrdinaryStream(const StreamSetup &Setup,
                                           CallBuffers Data) {
  return openAdoptedStream(Setup, std::move(Data), MPI_REQUEST_NULL);
}

std::unique_ptr<Stream> openAdoptedStream(const StreamSetup &Setup,
                                          CallBuffers Data,
                                          MPI_Request Request) {
  return std::make_unique<OrdinaryStream>(Setup, std::move(Data), Request);
}

} // namespace shingle::runtime
