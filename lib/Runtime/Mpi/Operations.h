// What the runtime knows of each operation in Shared/MpiOps.def, beyond its
// arguments: which ranks send and receive, and how their buffers divide.
#ifndef SHINGLE_RUNTIME_MPI_OPERATIONS_H
#define SHINGLE_RUNTIME_MPI_OPERATIONS_H

#include "Shared/MpiOps.h"

#include <cstdlib>

namespace shingle::runtime {

/// How one direction of an operation looks.
struct Pattern {
  enum Ranks { None, All, Root, AllButRoot } Who;
  enum Blocks {
    One,     ///< `Count` elements.
    Equal,   ///< `Count` for each rank, in a row.
    Counted, ///< `Counts[p]` for each rank, in a row.
    Placed,  ///< `Counts[p]` at `Displacements[p]`.
    Typed,   ///< `Counts[p]` of `Types[p]`, `Displacements[p]` bytes on.
    OwnCount ///< One block of `Counts[rank]`.
  } What = One;
};

struct Traits {
  Pattern Out, In;
  /// Whether the arguments give the size of the largest message, and on every
  /// rank of a collective the same.
  bool SizeIsKnown = true;
  /// The blocks are for the neighbours in a topology, and not for all ranks.
  bool Neighbourhood = false;
  /// These follow from the roles of the arguments.
  bool Rooted = false, Reduces = false;
};

/// An operation that is missing here does not compile.
constexpr Traits patternsOf(mpi::Op Op) {
  using enum mpi::Op;
  using enum Pattern::Ranks;
  using enum Pattern::Blocks;
  constexpr bool SizeUnknown = false, ByTopology = true;
  switch (Op) {
  case Allgather:
    return {{All}, {All, Equal}};
  case Allgatherv:
    return {{All}, {All, Placed}};
  case Allreduce:
  case Scan:
    return {{All}, {All}};
  case Alltoall:
    return {{All, Equal}, {All, Equal}};
  case Alltoallv:
    return {{All, Placed}, {All, Placed}, SizeUnknown};
  case Alltoallw:
    return {{All, Typed}, {All, Typed}, SizeUnknown};
  case Bcast:
    return {{Root}, {AllButRoot}};
  case Exscan:
    // A call with no root has 0 for one, and rank 0 gets no result.
    return {{All}, {AllButRoot}};
  case Gather:
    return {{All}, {Root, Equal}};
  case Gatherv:
    return {{All}, {Root, Placed}, SizeUnknown};
  case Neighbor_allgather:
    return {{All}, {All, Equal}, SizeUnknown, ByTopology};
  case Neighbor_allgatherv:
    return {{All}, {All, Placed}, SizeUnknown, ByTopology};
  case Neighbor_alltoall:
    return {{All, Equal}, {All, Equal}, SizeUnknown, ByTopology};
  case Neighbor_alltoallv:
    return {{All, Placed}, {All, Placed}, SizeUnknown, ByTopology};
  case Neighbor_alltoallw:
    return {{All, Typed}, {All, Typed}, SizeUnknown, ByTopology};
  case Reduce:
    return {{All}, {Root}};
  case Reduce_scatter:
    return {{All, Counted}, {All, OwnCount}};
  case Reduce_scatter_block:
    return {{All, Equal}, {All}};
  case Scatter:
    return {{Root, Equal}, {All}};
  case Scatterv:
    return {{Root, Placed}, {All}, SizeUnknown};
  case Send:
  case Ssend:
  case Isend:
    return {{All}, {None}};
  case Recv:
  case Irecv:
    return {{None}, {All}, SizeUnknown};
  case Sendrecv:
  case Sendrecv_replace:
    return {{All}, {All}};
  case Wait:
  case Waitall:
  case mpi::Op::Barrier:
    return {{None}, {None}, SizeUnknown};
  }
  std::abort();
}

/// In the order of mpi::Op.
inline constexpr auto AllTraits = [] {
  std::array<Traits, mpi::Operations.size()> Table{};
  for (const mpi::Operation &Each : mpi::Operations) {
    Traits &Row = Table[static_cast<size_t>(Each.Id)] = patternsOf(Each.Id);
    Row.Rooted = Each.has(mpi::Role::Root);
    Row.Reduces = Each.has(mpi::Role::Operator);
  }
  return Table;
}();

constexpr const Traits &traitsOf(mpi::Op Op) {
  return AllTraits[static_cast<size_t>(Op)];
}

constexpr bool isPointToPoint(mpi::Op Op) {
  return !mpi::operation(Op).isCollective();
}
constexpr bool isReduction(mpi::Op Op) { return traitsOf(Op).Reduces; }
constexpr bool hasBlockPerRank(mpi::Op Op) {
  return traitsOf(Op).Out.What != Pattern::One ||
         traitsOf(Op).In.What != Pattern::One;
}

} // namespace shingle::runtime

#endif
