// The data of one direction of a call: a block for each peer, cut into tiles,
// and a staged copy where the wire cannot use the program's own memory.
#ifndef SHINGLE_RUNTIME_STREAM_SIDE_H
#define SHINGLE_RUNTIME_STREAM_SIDE_H

#include "Runtime/Mpi/Buffer.h"
#include "Runtime/Mpi/Call.h"
#include "Runtime/Mpi/Layout.h"
#include "Runtime/Schedule/Plan.h"
#include "Runtime/Schedule/Segmentation.h"

#include <climits>

namespace shingle::runtime {

/// The peer of a block that all ranks share.
constexpr int Everyone = INT_MIN;

/// The data to or from one peer.
struct Block {
  int Peer;
  int64_t Base, Bytes;
  int64_t Staged = 0; ///< The address of its copy.
  size_t FirstTile = 0;
};

/// What kind of copy a transport can work from.
enum class Staging {
  Bytes,    ///< Packed, and needed by any type that is not dense.
  Packed,   ///< Packed, though the transport handles any type.
  Elements, ///< Laid out as the original, for a reduction's operator.
  None
};

class Side {
public:
  Direction Way = Direction::Out;
  /// One for all the blocks, or else null, and each block has its own.
  std::shared_ptr<const Layout> Type;
  std::vector<std::shared_ptr<const Layout>> OwnTypes;
  std::vector<Block> Blocks;
  std::vector<Tile> Tiles;
  Staging Copies = Staging::Bytes;

  /// Empty blocks get no tile.
  void cut(const Segmentation &Rule);
  /// One tile for each block, however large or empty.
  void leaveWhole();

  const Block &blockOf(const Tile &T) const { return Blocks[T.Block]; }
  /// The block that concerns \p Peer: its own, or the only one.
  const Block &blockFor(int Peer) const {
    return Blocks[Blocks.size() == 1 ? 0 : Peer];
  }
  const Layout &typeOf(const Block &B) const {
    return Type ? *Type : *OwnTypes[&B - Blocks.data()];
  }
  /// Whether some datatype is not dense.
  bool hasGaps() const;
  size_t indexOf(const Tile &T) const { return &T - Tiles.data(); }

  /// From the first byte of the tile in the program's memory to the last, with
  /// any gaps between.
  Interval memory(const Tile &T) const;
  /// The tiles, each with its memory.
  PlacedTiles placedTiles() const;
  std::vector<Interval> blockMemory() const;
  /// Whether the memory of a block overlaps the other.
  bool overlaps(Interval Memory) const;
  bool overlaps(const Side &Other) const;

  bool staged() const { return Staged; }
  /// Gives the transport a copy to work from, unless it can use none.
  void stage();
  /// The same, but only if the transport cannot use the program's memory.
  void stageIfGapped();

  int64_t bytes() const;

  /// Copies a tile between the program's memory and the staged copy. The tiles
  /// of an opaque type's block must come in order.
  void copy(const Tile &T);

  /// Where the transport finds a tile's packed bytes, or its elements.
  char *wire(const Tile &T) const;
  char *elements(const Tile &T) const;

  /// The stretch that must be packed to read \p T from the program's memory,
  /// or to write it there. An opaque block goes with its first or last tile.
  Interval stretch(const Tile &T) const;

  /// Whether the program's side of the two is the same.
  bool sameData(const Side &Other) const;

private:
  Interval memory(const Block &B) const {
    return typeOf(B).memory(B.Base, {0, B.Bytes});
  }

  Buffer Copy;
  bool Staged = false;
};

/// All the memory of a valid call on this rank.
struct CallBuffers {
  Side Out, In;
  Interval Status;

  CallBuffers(const Call &C, RankInfo Here);

  /// Whether the call may write to \p Memory.
  bool writes(Interval Memory) const {
    return Status.overlaps(Memory) || In.overlaps(Memory);
  }
  bool writes(const Side &Memory) const {
    return Memory.overlaps(Status) || Memory.overlaps(In);
  }
  /// The receive blocks and the status.
  std::vector<Interval> written() const;
};

/// Empty for MPI_STATUS_IGNORE.
Interval memoryOf(const MPI_Status *Status);

} // namespace shingle::runtime

#endif
