// Asks MPI for a rank's neighbours, and for how it pairs their blocks.
#include "Runtime/Mpi/Neighbours.h"

#include <algorithm>
#include <mutex>

namespace shingle::runtime {

static int forgetNeighbours(MPI_Comm, int, void *Value, void *) {
  delete static_cast<Neighbours *>(Value);
  return MPI_SUCCESS;
}

Neighbours *Neighbours::of(MPI_Comm Comm) {
  static std::mutex Mutex;
  static int Key = MPI_KEYVAL_INVALID;
  const std::lock_guard Lock(Mutex);
  if (Key == MPI_KEYVAL_INVALID)
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, forgetNeighbours, &Key,
                           nullptr);
  Neighbours *Cached = nullptr;
  int Found = 0, Topology = MPI_UNDEFINED;
  MPI_Comm_get_attr(Comm, Key, &Cached, &Found);
  if (Found)
    return Cached;
  MPI_Topo_test(Comm, &Topology);
  if (Topology == MPI_UNDEFINED)
    return nullptr;
  Cached = new Neighbours(Comm, Topology);
  MPI_Comm_set_attr(Comm, Key, Cached);
  return Cached;
}

Neighbours::Neighbours(MPI_Comm Comm, int Topology) : Comm(Comm) {
  // MPI turns down null arrays, even empty ones.
  Sources.reserve(1);
  Destinations.reserve(1);
  if (Topology == MPI_DIST_GRAPH) {
    int In = 0, Out = 0, Weighted = 0;
    MPI_Dist_graph_neighbors_count(Comm, &In, &Out, &Weighted);
    Sources.resize(In);
    Destinations.resize(Out);
    std::vector<int> Weights(In + Out + 1);
    MPI_Dist_graph_neighbors(Comm, In, Sources.data(), Weights.data(), Out,
                             Destinations.data(), Weights.data() + In);
    return;
  }
  if (Topology == MPI_CART) {
    int Axes = 0;
    MPI_Cartdim_get(Comm, &Axes);
    for (int Axis = 0; Axis < Axes; ++Axis) {
      int Lower = 0, Higher = 0;
      MPI_Cart_shift(Comm, Axis, 1, &Lower, &Higher);
      Sources.insert(Sources.end(), {Lower, Higher});
    }
  } else {
    int Rank = 0, Degree = 0;
    MPI_Comm_rank(Comm, &Rank);
    MPI_Graph_neighbors_count(Comm, Rank, &Degree);
    Sources.resize(Degree);
    MPI_Graph_neighbors(Comm, Rank, Degree, Sources.data());
  }
  Destinations = Sources;
}

const Lanes *Neighbours::lanes(mpi::Op Op) const {
  const auto Found = Surveyed.find(Op);
  return Found == Surveyed.end() ? nullptr : &Found->second;
}

/// For each of \p Peers, how often it has come before. A last element, which
/// is 0, keeps the array from being null.
static std::vector<int> countRepeats(const std::vector<int> &Peers) {
  std::map<int, int> Seen;
  std::vector<int> Repeats(Peers.size() + 1);
  for (size_t I = 0; I < Peers.size(); ++I)
    if (Peers[I] != MPI_PROC_NULL)
      Repeats[I] = Seen[Peers[I]]++;
  return Repeats;
}

/// Sends each link's lane along it by \p Op. A gather sends the same block
/// along every link, and any pairing will do for that.
static void askForPairing(mpi::Op Op, MPI_Comm Comm, Lanes &Found) {
  const size_t Blocks = std::max(Found.Out.size(), Found.In.size());
  const std::vector<int> Ones(Blocks, 1);
  const std::vector<MPI_Datatype> Types(Blocks, MPI_INT);
  std::vector<int> Offsets(Blocks);
  std::vector<MPI_Aint> Addresses(Blocks);
  for (size_t I = 0; I < Blocks; ++I) {
    Offsets[I] = static_cast<int>(I);
    Addresses[I] = static_cast<MPI_Aint>(I * sizeof(int));
  }

  const int *Out = Found.Out.data();
  int *In = Found.In.data();
  if (Op == mpi::Op::Neighbor_alltoall)
    PMPI_Neighbor_alltoall(Out, 1, MPI_INT, In, 1, MPI_INT, Comm);
  else if (Op == mpi::Op::Neighbor_alltoallv)
    PMPI_Neighbor_alltoallv(Out, Ones.data(), Offsets.data(), MPI_INT, In,
                            Ones.data(), Offsets.data(), MPI_INT, Comm);
  else if (Op == mpi::Op::Neighbor_alltoallw)
    PMPI_Neighbor_alltoallw(Out, Ones.data(), Addresses.data(), Types.data(),
                            In, Ones.data(), Addresses.data(), Types.data(),
                            Comm);
}

/// This is no traffic, so the program's tools need not see it.
void Neighbours::surveyLanes(mpi::Op Op) {
  Lanes Found{countRepeats(Destinations), countRepeats(Sources)};
  int Most[] = {std::ranges::max(Found.Out) + 1,
                std::max(static_cast<int>(Sources.size()), 1)};
  PMPI_Allreduce(MPI_IN_PLACE, Most, 2, MPI_INT, MPI_MAX, Comm);
  Found.MostToOnePeer = Most[0];
  Found.MostSources = Most[1];
  if (Found.MostToOnePeer > 1)
    askForPairing(Op, Comm, Found);
  Surveyed[Op] = std::move(Found);
}

} // namespace shingle::runtime
