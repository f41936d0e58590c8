// A row of non-blocking collectives, each for one slice of the call. MPI
// matches them by order, so they start in ascending order whichever is ready
// first.
#include "Runtime/Transport/Openers.h"
#include "Runtime/Transport/TileMessages.h"

#include <utility>

namespace shingle::runtime {
namespace {

class CollectiveStream : public Stream {
public:
  std::optional<OrderConstraint> unposted(Direction Way) const override {
    // Streams of messages on the same shadow constrain only sends. Collectives
    // never match those, so they use the other direction.
    if (Way == Direction::Out || Next == Slices.size())
      return std::nullopt;
    return OrderConstraint{Comm};
  }

  void advance() override {
    while (Next < Slices.size() && Slices[Next].Unready == 0 &&
           std::cmp_less(InFlight, Setup.Chosen.Depth) &&
           !wouldOvertake(Direction::In, {Comm})) {
      Slice &Ready = Slices[Next++];
      for (const Tile *T : Ready.Tiles)
        if (T->Way == Direction::Out)
          countSent(T->Packed.size() * receivers(*T));
      post({&Ready},
           [&](MPI_Request *Request) { return launch(Ready.Tiles, Request); });
    }
  }

protected:
  CollectiveStream(const StreamSetup &Setup, CallBuffers Data)
      : Stream(Setup, std::move(Data)),
        Comm(Setup.Context->shadow(Setup.Context->nextCollectiveShadow())) {
    ++Setup.Context->CollectiveStreams;
  }

  /// \p Tiles are those sent and then those received, by block.
  virtual int launch(std::span<Tile *const> Tiles, MPI_Request *Request) = 0;

  /// Slice n holds tile n of every block.
  void formSlices() {
    for (Side *S : {&Data.Out, &Data.In})
      for (Tile &T : S->Tiles) {
        Slices.resize(std::max<size_t>(Slices.size(), T.Number + 1));
        Slices[T.Number].Tiles.push_back(&T);
        ++Slices[T.Number].Unready;
      }
  }

  MPI_Comm Comm;

private:
  struct Slice {
    std::vector<Tile *> Tiles;
    size_t Unready = 0;
  };

  int receivers(const Tile &T) const {
    const int Peer = Data.Out.blockOf(T).Peer;
    return Peer == Everyone && !isReduction(Setup.Args.Op)
               ? here().Ranks - 1
               : Peer != here().Rank;
  }

  void start(Tile &T) override { --Slices[T.Number].Unready; }

  void onCompletion(Ticket Meaning, const MPI_Status &) override {
    for (Tile *T : static_cast<Slice *>(Meaning.Subject)->Tiles)
      finish(*T);
  }

  std::vector<Slice> Slices;
  size_t Next = 0;
};

/// Slice n moves the packed tile n of every block. The blocks are equal, and
/// lie in a row.
class SliceStream final : public CollectiveStream {
public:
  SliceStream(const StreamSetup &Setup, CallBuffers Given)
      : CollectiveStream(Setup, std::move(Given)) {
    // A slice is one request, so a few are affordable at any size.
    const Segmentation Rule{Setup.Chosen.Tile, Setup.Chosen.Shrinks,
                            std::max<int64_t>(mostTilesPerPeer(here()), 8)};
    Data.Out.cut(Rule);
    Data.In.cut(Rule);
    formSlices();
  }

private:
  int launch(std::span<Tile *const> Tiles, MPI_Request *Request) override {
    const Tile &First = *Tiles[0];
    const int Length = First.Packed.size();
    MPI_Datatype Bytes = MPI_DATATYPE_NULL, Spaced = MPI_DATATYPE_NULL;
    MPI_Type_contiguous(Length, MPI_BYTE, &Bytes);
    MPI_Type_create_resized(Bytes, 0, side(First.Way).blockOf(First).Bytes,
                            &Spaced);
    MPI_Type_commit(&Spaced);
    const auto PartOf = [&](const Side &S) {
      return Message{S.wire(S.Tiles[First.Number]), 1, Spaced};
    };
    Call Part = Setup.Args;
    Part.Out = PartOf(Data.Out);
    Part.In = PartOf(Data.In);
    const int Code = Part.start(Comm, Request);
    MPI_Type_free(&Spaced);
    MPI_Type_free(&Bytes);
    return Code;
  }
};

/// The call as it is, in its non-blocking form.
class WholeStream final : public CollectiveStream {
public:
  WholeStream(const StreamSetup &Setup, CallBuffers Given)
      : CollectiveStream(Setup, std::move(Given)) {
    for (Side *S : {&Data.Out, &Data.In}) {
      S->Copies = Staging::None;
      S->leaveWhole();
    }
    formSlices();
  }

private:
  int launch(std::span<Tile *const>, MPI_Request *Request) override {
    // The receive buffer may not have existed as the stream was opened.
    Kept.Args.In.Buffer = Setup.Args.In.Buffer;
    return Kept.Args.start(Comm, Request);
  }

  /// MPI may read the arrays until the request completes.
  OwnedCall Kept{Setup.Args, here()};
};

} // namespace

std::unique_ptr<Stream> openSliceStream(const StreamSetup &Setup,
                                        CallBuffers Data) {
  return std::make_unique<SliceStream>(Setup, std::move(Data));
}

std::unique_ptr<Stream> openWholeStream(const StreamSetup &Setup,
                                        CallBuffers Data) {
  return std::make_unique<WholeStream>(Setup, std::move(Data));
}

} // namespace shingle::runtime
