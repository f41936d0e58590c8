// The topology of a communicator, as its neighbourhood collectives see it.
#ifndef SHINGLE_RUNTIME_MPI_NEIGHBOURS_H
#define SHINGLE_RUNTIME_MPI_NEIGHBOURS_H

#include "Runtime/Schedule/Tile.h"
#include "Shared/MpiOps.h"

#include <mpi.h>

#include <map>
#include <vector>

namespace shingle::runtime {

/// Tells apart the links between the same two ranks, as on a periodic axis of
/// length 2. Both ends of a link give it the same number, its *lane*.
struct Lanes {
  std::vector<int> Out, In; ///< By block.
  /// The largest on any rank: the links to one peer, and those from all peers.
  int MostToOnePeer = 1, MostSources = 1;
};

class Neighbours {
public:
  /// Local, and cached on the communicator. Null if that has no topology.
  static Neighbours *of(MPI_Comm Comm);

  /// The peer of each block. Some may be MPI_PROC_NULL, or this rank.
  const std::vector<int> &peers(Direction Way) const {
    return Way == Direction::Out ? Destinations : Sources;
  }

  /// Null until they have been surveyed.
  const Lanes *lanes(mpi::Op Op) const;
  /// Blocks, and is collective. MPI libraries differ in which block they
  /// deliver where, so this asks the library, by one small call of \p Op.
  void surveyLanes(mpi::Op Op);

private:
  Neighbours(MPI_Comm Comm, int Topology);

  MPI_Comm Comm;
  std::vector<int> Sources, Destinations;
  std::map<mpi::Op, Lanes> Surveyed;
};

} // namespace shingle::runtime

#endif
