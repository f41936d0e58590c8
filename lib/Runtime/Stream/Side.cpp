// Finds a call's blocks, cuts them into tiles and stages them.
#include "Runtime/Stream/Side.h"

#include "Runtime/Mpi/Neighbours.h"
#include "Runtime/Schedule/IntervalIndex.h"

#include <algorithm>
#include <cassert>
#include <utility>

namespace shingle::runtime {

void Side::cut(const Segmentation &Rule) {
  Tiles.clear();
  for (int B = 0; B < std::ssize(Blocks); ++B) {
    Blocks[B].FirstTile = Tiles.size();
    int Number = 0;
    for (const Interval Packed : Rule.tiles(Blocks[B].Bytes))
      Tiles.push_back({Packed, Way, B, Number++});
  }
}

void Side::leaveWhole() {
  Tiles.clear();
  for (int B = 0; B < std::ssize(Blocks); ++B) {
    Blocks[B].FirstTile = Tiles.size();
    Tiles.push_back({{0, Blocks[B].Bytes}, Way, B, 0});
  }
}

Interval Side::memory(const Tile &T) const {
  const Block &B = blockOf(T);
  return typeOf(B).opaque() ? memory(B) : typeOf(B).memory(B.Base, T.Packed);
}

PlacedTiles Side::placedTiles() const {
  PlacedTiles Placed{Tiles};
  Placed.Memory.reserve(Tiles.size());
  for (const Tile &T : Tiles)
    Placed.Memory.push_back(memory(T));
  return Placed;
}

std::vector<Interval> Side::blockMemory() const {
  std::vector<Interval> Memory;
  Memory.reserve(Blocks.size());
  for (const Block &B : Blocks)
    Memory.push_back(memory(B));
  return Memory;
}

bool Side::overlaps(Interval Memory) const {
  return !Memory.empty() && std::ranges::any_of(Blocks, [&](const Block &B) {
    return memory(B).overlaps(Memory);
  });
}

bool Side::overlaps(const Side &Other) const {
  return Blocks.size() == 1 ? Other.overlaps(memory(Blocks[0]))
                            : anyOverlap(blockMemory(), Other.blockMemory());
}

int64_t Side::bytes() const {
  int64_t Total = 0;
  for (const Block &B : Blocks)
    Total += B.Bytes;
  return Total;
}

bool Side::hasGaps() const {
  return Type ? !Type->dense() : !std::ranges::all_of(OwnTypes, &Layout::dense);
}

void Side::stageIfGapped() {
  if (Copies == Staging::Bytes && hasGaps())
    stage();
}

void Side::stage() {
  if (Staged || Copies == Staging::None || bytes() == 0)
    return;
  Staged = true;
  if (Copies != Staging::Elements) {
    Copy = Buffer(bytes());
    int64_t Next = addressOf(Copy.data());
    for (Block &B : Blocks)
      B.Staged = std::exchange(Next, Next + B.Bytes);
    return;
  }
  Interval All;
  for (const Block &B : Blocks)
    All = hull(All, Type->operandMemory(B.Base, B.Bytes));
  Copy = Buffer(All.size() + ElementAlignment);
  const int64_t Shift = alignedShift(All.Begin, addressOf(Copy.data()));
  for (Block &B : Blocks)
    B.Staged = B.Base + Shift;
}

Interval Side::stretch(const Tile &T) const {
  if (T.Packed.empty() || !typeOf(blockOf(T)).opaque())
    return T.Packed;
  const int64_t Bytes = blockOf(T).Bytes;
  const bool Carries =
      Way == Direction::Out ? T.Packed.Begin == 0 : T.Packed.End == Bytes;
  return {0, Carries ? Bytes : 0};
}

void Side::copy(const Tile &T) {
  const Block &B = blockOf(T);
  const Interval Part = stretch(T);
  if (!Staged || Part.empty())
    return;
  const bool Sending = Way == Direction::Out;
  if (Copies == Staging::Elements)
    return Type->copy(Sending ? B.Base : B.Staged, Sending ? B.Staged : B.Base,
                      Part);
  char *Packed = pointerTo(B.Staged + Part.Begin);
  if (Sending)
    typeOf(B).pack(B.Base, Part, Packed);
  else
    typeOf(B).unpack(B.Base, Part, Packed);
}

char *Side::wire(const Tile &T) const {
  assert((Staged || T.Packed.empty() || typeOf(blockOf(T)).dense()) &&
         "the tile is not packed");
  return pointerTo(Staged ? blockOf(T).Staged + T.Packed.Begin
                          : memory(T).Begin);
}

char *Side::elements(const Tile &T) const {
  const Block &B = blockOf(T);
  return pointerTo((Staged ? B.Staged : B.Base) +
                   T.Packed.Begin / Type->size() * Type->extent());
}

bool Side::sameData(const Side &Other) const {
  return Type == Other.Type && OwnTypes == Other.OwnTypes &&
         std::ranges::equal(Blocks, Other.Blocks,
                            [](const Block &A, const Block &B) {
                              return A.Peer == B.Peer && A.Base == B.Base &&
                                     A.Bytes == B.Bytes;
                            });
}

/// \p Peer is for a lone block. Others are for the neighbours \p Around, or for
/// all ranks if that is null.
static void findBlocks(Side &S, const Message &M, Pattern::Blocks What,
                       int Peer, RankInfo Here, const Neighbours *Around) {
  const bool Typed = What == Pattern::Typed;
  if (!Typed)
    S.Type = Layout::of(M.Type);
  const auto Add = [&](int To, int64_t Displacement, int64_t Count) {
    const Layout &Type = Typed ? *S.OwnTypes.back() : *S.Type;
    S.Blocks.push_back(
        {To, addressOf(M.Buffer) + Displacement * (Typed ? 1 : Type.extent()),
         To == MPI_PROC_NULL ? 0 : Count * Type.size()});
  };
  if (What == Pattern::One || What == Pattern::OwnCount)
    return Add(Peer, 0, What == Pattern::One ? M.Count : M.Counts[Here.Rank]);
  const int64_t Peers = Around ? std::ssize(Around->peers(S.Way)) : Here.Ranks;
  int64_t Next = 0;
  for (int P = 0; P < Peers; ++P) {
    const int64_t Count = What == Pattern::Equal ? M.Count : M.Counts[P];
    if (Typed)
      S.OwnTypes.push_back(Layout::of(Count > 0 ? M.Types[P] : MPI_BYTE));
    Add(Around ? Around->peers(S.Way)[P] : P,
        Typed || What == Pattern::Placed ? M.Displacements[P] : Next, Count);
    Next += Count;
  }
}

/// MPI_IN_PLACE is spelled out: that side becomes a view of the other's memory.
CallBuffers::CallBuffers(const Call &C, RankInfo Here)
    : Status(memoryOf(C.Status)) {
  In.Way = Direction::In;
  const Traits &T = traitsOf(C.Op);
  const Neighbours *Around = T.Neighbourhood ? Neighbours::of(C.Comm) : nullptr;
  const auto Find = [&](Side &S, Pattern Own, const Message &M,
                        Pattern Opposite, const Message &Other) {
    const int Peer = isPointToPoint(C.Op)            ? M.Peer
                     : Opposite.Who == Pattern::Root ? C.Root
                                                     : Everyone;
    if (!M.inPlace())
      return findBlocks(S, M, Own.What, Peer, Here, Around);
    if (isReduction(C.Op) || Own.What != Pattern::One)
      return findBlocks(S, Other, Own.What, Peer, Here, Around);
    findBlocks(S, Other, Opposite.What, Peer, Here, Around);
    S.Blocks = {{Peer, S.Blocks[Here.Rank].Base, S.Blocks[Here.Rank].Bytes}};
  };
  if (C.sends(Here))
    Find(Out, T.Out, C.Out, T.In, C.In);
  if (C.receives(Here))
    Find(In, T.In, C.In, T.Out, C.Out);
}

std::vector<Interval> CallBuffers::written() const {
  std::vector<Interval> Memory = In.blockMemory();
  Memory.push_back(Status);
  return Memory;
}

Interval memoryOf(const MPI_Status *Status) {
  if (Status == MPI_STATUS_IGNORE)
    return {};
  return {addressOf(Status), addressOf(Status + 1)};
}

} // namespace shingle::runtime
