// A broadcast or a reduction in which each tile travels by itself along a tree
// of ranks: up, being combined on the way, and then down. All receives are
// posted at the start, tagged by tile, so tiles may be ready in any order. The
// order of combining is fixed by the tree, never by arrival.
#include "Transports.h"
#include "Window.h"
#include "shingle/Schedule/Route.h"

#include <map>

namespace shingle {
namespace {

/// Tiles take turns on two trees, by the parity of their number.
constexpr int Parities = 2;

class TreeStream final : public Stream {
public:
  TreeStream(const StreamSetup &Setup, Shape Given);

  std::optional<Claim> claim(Direction Way) const override {
    if (Way == Direction::In || Unposted == 0)
      return std::nullopt;
    return Tags.claim();
  }

  bool sendsInAnyOrder() const override { return Scatters; }

  void advance() override {
    if (Waiting && !heldBack(Direction::Out, Tags.claim())) {
      Waiting = false;
      for (auto &[Peer, Sends] : Windows)
        pump(Peer, Sends);
    }
  }

private:
  /// Links as ranks. A reduction puts its own data before child `OwnPlace`.
  struct Links {
    std::optional<int> Parent;
    std::vector<int> Children;
    size_t OwnPlace;
  };
  /// The way of one tile through this rank.
  struct Passage {
    Tile *Own = nullptr, *Result = nullptr;
    const Links *Tree = nullptr;
    std::vector<char *> Operands; ///< The last one gathers the result.
    size_t Missing = 0;           ///< Operands that are not there yet.
    size_t Forwarding = 0;        ///< Children that lack the result.

    Tile &tile() const { return Own ? *Own : *Result; }
  };
  /// A ticket's number is the peer of a send, or else one of these.
  enum { FromChild = -1, FromParent = -2 };

  void plantTrees();
  void formPassages();
  void findOperands();
  void begin() override;
  void start(Tile &T) override;
  void combine(Passage &P);
  void sendDown(Passage &P);
  void send(Passage &P, int Peer);
  void pump(int Peer, Window<Passage> &Sends);
  void completed(Ticket Meaning, const MPI_Status &) override;

  char *address(const Tile &T) {
    return Reduces ? half(T.Way).elements(T) : half(T.Way).wire(T);
  }
  int count(const Passage &P) const {
    return P.tile().Packed.size() / (Reduces ? Data.Out.Type->size() : 1);
  }
  int tag(const Passage &P) const { return Tags.First + P.tile().Number; }

  const Operation Op = Setup.Args.Op;
  const bool Reduces = isReduction(Op);
  const bool Scatters = Reduces && traitsOf(Op).Out.What != Flow::One;
  const bool Descends = Op == Operation::Bcast || Op == Operation::Allreduce;
  const MPI_Datatype Unit = Reduces ? Setup.Args.In.Type : MPI_BYTE;
  const TagRange Tags{*Setup.Link};

  std::vector<Links> Trees; ///< By block in a reduce-scatter, else by parity.
  std::vector<Passage> Passages;
  std::map<int, Window<Passage>> Windows;
  Buffer Scratch;
  size_t Unposted = 0; ///< Sends.
  /// For an earlier stream with the same tags to post its last send.
  bool Waiting = heldBack(Direction::Out, Tags.claim());
};

TreeStream::TreeStream(const StreamSetup &Setup, Shape Given)
    : Stream(Setup, std::move(Given)) {
  const Cut Rule{Setup.Chosen.Tile,
                 Scatters ? mostTilesPerPeer(here()) : TagRange::Size,
                 Reduces ? Data.Out.Type->size() : 1};
  for (Half *H : {&Data.Out, &Data.In}) {
    H->Copies = Reduces ? Staging::Elements : Staging::Bytes;
    H->cut(Rule);
  }
  plantTrees();
  formPassages();
}

void TreeStream::plantTrees() {
  const auto [Rank, Ranks] = here();
  int Commutes = 1;
  if (Reduces)
    MPI_Op_commutative(Setup.Args.Reduction, &Commutes);
  // At position 0, the root has only one child.
  const bool Rooted = traitsOf(Op).Rooted;
  const int Shift = Rooted && Commutes ? Setup.Args.Root : 0;
  const auto Plant = [&, Ranks = Ranks](Route R) {
    // If it is not the last operand, a rank's own data need not be copied.
    Links &L = Trees.emplace_back();
    L.OwnPlace = Commutes ? 0 : R.Lower.size();
    if (R.Parent)
      L.Parent = (*R.Parent + Shift) % Ranks;
    for (const std::vector<int> &Side : {R.Lower, R.Higher})
      for (int Child : Side)
        L.Children.push_back((Child + Shift) % Ranks);
  };
  for (int Number = 0; Number < (Scatters ? Ranks : Parities); ++Number)
    Plant(Scatters ? starRoute(Rank, Ranks, Number)
                   : binaryRoute((Rank - Shift + Ranks) % Ranks, Ranks, Number,
                                 Rooted ? std::optional(Setup.Args.Root - Shift)
                                        : std::nullopt));
}

void TreeStream::formPassages() {
  Passages.resize(std::max(Data.Out.Tiles.size(), Data.In.Tiles.size()));
  for (Tile &T : Data.Out.Tiles)
    Passages[Data.Out.indexOf(T)].Own = &T;
  const size_t First = Scatters ? Data.Out.Blocks[here().Rank].FirstTile : 0;
  for (Tile &T : Data.In.Tiles)
    Passages[First + T.Number].Result = &T;
  for (Passage &P : Passages) {
    P.Tree = &Trees[Scatters ? P.Own->Block : P.tile().Number % Parities];
    P.Missing = Reduces ? P.Tree->Children.size() + 1 : 0;
    P.Forwarding = Descends ? P.Tree->Children.size() : 0;
    Unposted += P.Forwarding + (Reduces && P.Tree->Parent);
  }
}

/// Scratch memory is laid out and aligned as the original is, since an operator
/// computes in it.
void TreeStream::findOperands() {
  constexpr int64_t Alignment = 64;
  std::vector<std::pair<char **, Interval>> Homeless;
  int64_t Bytes = 0;
  for (Passage &P : Passages) {
    char *Own = address(*P.Own);
    P.Operands.assign(P.Tree->Children.size() + 1, Own);
    const Interval Memory =
        Data.Out.Type->reach(addressOf(Own), P.Own->Packed.size());
    for (size_t I = 0; I < P.Operands.size(); ++I) {
      const bool Gathers = I > 0 && I + 1 == P.Operands.size();
      if (Gathers && !P.Tree->Parent) {
        P.Operands[I] = address(*P.Result);
      } else if (Gathers || I != P.Tree->OwnPlace) {
        Homeless.emplace_back(&P.Operands[I], Memory);
        Bytes += Memory.size() + Alignment;
      }
    }
  }
  if (Homeless.empty())
    return;
  Scratch = Buffer(Bytes);
  int64_t Free = addressOf(Scratch.data());
  for (const auto &[Operand, Memory] : Homeless) {
    const int64_t Shift = (Free - Memory.Begin + Alignment - 1) & -Alignment;
    *Operand = pointerTo(addressOf(*Operand) + Shift);
    Free = Memory.End + Shift;
  }
}

void TreeStream::begin() {
  if (Reduces)
    findOperands();
  for (Passage &P : Passages) {
    const auto Receive = [&](char *To, int Peer, int Purpose) {
      post({&P, Purpose}, [&](MPI_Request *Request) {
        return MPI_Irecv(To, count(P), Unit, Peer, tag(P), Tags.Comm, Request);
      });
    };
    const Links &L = *P.Tree;
    for (size_t I = 0; Reduces && I < L.Children.size(); ++I)
      Receive(P.Operands[I < L.OwnPlace ? I : I + 1], L.Children[I], FromChild);
    if (Descends && L.Parent)
      Receive(address(*P.Result), *L.Parent, FromParent);
  }
}

void TreeStream::start(Tile &T) {
  if (T.Way == Direction::In)
    return;
  const int Peer = Data.Out.blockOf(T).Peer;
  countSent(T.Packed.size() *
            (Reduces ? Peer != here().Rank : here().Ranks - 1));
  Passage &P = Passages[Data.Out.indexOf(T)];
  if (!Reduces)
    sendDown(P);
  else if (--P.Missing == 0)
    combine(P);
}

void TreeStream::combine(Passage &P) {
  char *Own = address(*P.Own), *Sum = P.Operands.back();
  if (P.Operands[P.Tree->OwnPlace] != Own)
    Data.Out.Type->copy(addressOf(Own), addressOf(Sum),
                        {0, P.Own->Packed.size()});
  for (size_t I = P.Operands.size() - 1; I-- > 0;)
    noteError(MPI_Reduce_local(P.Operands[I], Sum, count(P), Unit,
                               Setup.Args.Reduction));
  if (P.Tree->Parent)
    return send(P, *P.Tree->Parent);
  finish(*P.Own);
  sendDown(P);
}

void TreeStream::sendDown(Passage &P) {
  if (P.Forwarding == 0)
    return finish(*P.Result);
  for (int Child : P.Tree->Children)
    send(P, Child);
}

void TreeStream::send(Passage &P, int Peer) {
  Window<Passage> &Sends = Windows[Peer];
  Sends.push(P);
  pump(Peer, Sends);
}

void TreeStream::pump(int Peer, Window<Passage> &Sends) {
  while (Passage *P = Waiting ? nullptr : Sends.next(Setup.Chosen.Depth)) {
    Sends.posted();
    --Unposted;
    const char *From = P->Tree->Parent == Peer
                           ? P->Operands.back()
                           : address(P->Result ? *P->Result : *P->Own);
    post({P, Peer}, [&](MPI_Request *Request) {
      return sendOf(half(P->tile().Way), P->tile(), Parities)(
          From, count(*P), Unit, Peer, tag(*P), Tags.Comm, Request);
    });
  }
}

void TreeStream::completed(Ticket Meaning, const MPI_Status &) {
  Passage &P = *static_cast<Passage *>(Meaning.Subject);
  if (Meaning.Number == FromParent)
    return sendDown(P);
  if (Meaning.Number == FromChild) {
    if (--P.Missing == 0)
      combine(P);
    return;
  }
  const int Peer = Meaning.Number;
  if (P.Tree->Parent == Peer)
    finish(*P.Own);
  else if (--P.Forwarding == 0)
    finish(P.Result ? *P.Result : *P.Own);
  Windows[Peer].delivered();
  pump(Peer, Windows[Peer]);
}

} // namespace

std::unique_ptr<Stream> openTreeStream(const StreamSetup &Setup, Shape Data) {
  return std::make_unique<TreeStream>(Setup, std::move(Data));
}

} // namespace shingle
