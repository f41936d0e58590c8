// A pipelined scan. For each tile, a rank receives the sum of all lower ranks,
// adds its own data on the right, and sends that to the next rank. So the order
// of combining is that of the ranks, whatever the tiles and their timing.
#include "Runtime/Transport/Openers.h"
#include "Runtime/Transport/SendQueue.h"
#include "Runtime/Transport/TileMessages.h"

namespace shingle::runtime {
namespace {

class ScanStream final : public Stream {
public:
  ScanStream(const StreamSetup &Setup, CallBuffers Given)
      : Stream(Setup, std::move(Given)) {
    const Segmentation Rule{Setup.Chosen.Tile, Setup.Chosen.Shrinks,
                            MostTilesPerMessage, Data.Out.Type->size()};
    for (Side *S : {&Data.Out, &Data.In}) {
      S->Copies = Staging::Elements;
      S->cut(Rule);
    }
    Missing.assign(Data.Out.Tiles.size(), IsFirst ? 1 : 2);
    Unposted = IsLast ? 0 : Data.Out.Tiles.size();
  }

  std::optional<OrderConstraint> unposted(Direction Way) const override {
    return Tags.unposted(Way, Unposted == 0);
  }

  void advance() override {
    if (Tags.endWait())
      pump();
  }

private:
  enum Purpose { Received, Sent };

  // Each of these takes a tile of this rank's own data. Of the sums without it
  // and with it, one is the call's result, and the other lies in scratch
  // memory.
  char *result(const Tile &Own) const {
    return Data.In.elements(Data.In.Tiles[Own.Number]);
  }
  char *scratch(const Tile &Own) const {
    return pointerTo(addressOf(Data.Out.elements(Own)) + ToScratch);
  }
  char *without(const Tile &Own) const {
    return Inclusive ? scratch(Own) : result(Own);
  }
  char *with(const Tile &Own) const {
    return Inclusive ? result(Own) : scratch(Own);
  }
  int count(const Tile &Own) const {
    return Own.Packed.size() / Data.Out.Type->size();
  }

  void begin() override {
    if (!(Inclusive ? IsFirst : IsLast)) {
      const Interval Memory = Data.Out.Type->operandMemory(
          addressOf(Data.Out.elements(Data.Out.Tiles.front())),
          Data.Out.bytes());
      Scratch = Buffer(Memory.size() + ElementAlignment);
      ToScratch = alignedShift(Memory.Begin, addressOf(Scratch.data()));
    }
    if (IsFirst)
      return;
    for (Tile &Own : Data.Out.Tiles)
      post({&Own, Received}, [&](MPI_Request *Request) {
        return MPI_Irecv(without(Own), count(Own), Setup.Args.In.Type,
                         here().Rank - 1, Tags.of(Own), Tags.comm(), Request);
      });
  }

  void start(Tile &T) override {
    if (T.Way == Direction::Out)
      arrive(T);
  }

  /// One more operand is there.
  void arrive(Tile &Own) {
    if (--Missing[Own.Number] > 0)
      return;
    if (Inclusive || !IsLast) {
      Data.Out.Type->copy(addressOf(Data.Out.elements(Own)),
                          addressOf(with(Own)), {0, Own.Packed.size()});
      if (!IsFirst)
        noteError(MPI_Reduce_local(without(Own), with(Own), count(Own),
                                   Setup.Args.In.Type, Setup.Args.Reduction));
    }
    if (IsLast)
      return finishBoth(Own);
    Sends.push(Own);
    pump();
  }

  void pump() {
    while (Tile *Own =
               Tags.waiting() ? nullptr : Sends.next(Setup.Chosen.Depth)) {
      const auto Send = sendOf(Data.Out, *Own, Sends.unused());
      Sends.posted();
      --Unposted;
      countSent(Own->Packed.size());
      post({Own, Sent}, [&](MPI_Request *Request) {
        return Send(with(*Own), count(*Own), Setup.Args.In.Type,
                    here().Rank + 1, Tags.of(*Own), Tags.comm(), Request);
      });
    }
  }

  void finishBoth(Tile &Own) {
    finish(Own);
    if (!Data.In.Tiles.empty())
      finish(Data.In.Tiles[Own.Number]);
  }

  void onCompletion(Ticket Meaning, const MPI_Status &) override {
    Tile &Own = *static_cast<Tile *>(Meaning.Subject);
    if (Meaning.Number == Received)
      return arrive(Own);
    finishBoth(Own);
    Sends.delivered();
    pump();
  }

  const bool Inclusive = Setup.Args.Op == mpi::Op::Scan;
  const bool IsFirst = here().Rank == 0,
             IsLast = here().Rank == here().Ranks - 1;
  TagRange Tags{*this, *Setup.Context};
  std::vector<int> Missing; ///< By tile: the operands that are not there yet.
  SendQueue<Tile> Sends;
  size_t Unposted = 0;
  Buffer Scratch;
  int64_t ToScratch = 0;
};

} // namespace

std::unique_ptr<Stream> openScanStream(const StreamSetup &Setup,
                                       CallBuffers Data) {
  return std::make_unique<ScanStream>(Setup, std::move(Data));
}

} // namespace shingle::runtime
