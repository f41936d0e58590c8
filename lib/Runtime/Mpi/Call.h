// The arguments of one MPI call, and which of them mean anything on this rank.
#ifndef SHINGLE_RUNTIME_MPI_CALL_H
#define SHINGLE_RUNTIME_MPI_CALL_H

#include "Runtime/Mpi/Arrays.h"
#include "Runtime/Mpi/Operations.h"
#include "Runtime/Schedule/Tile.h"

#include <mpi.h>

#include <cstdint>
#include <optional>
#include <vector>

namespace shingle::runtime {

/// The arguments of one direction.
struct Message {
  const void *Buffer = nullptr;
  int64_t Count = 0;
  MPI_Datatype Type = MPI_DATATYPE_NULL;
  Integers Counts = {}, Displacements = {};
  Datatypes Types = {};
  int Peer = 0, Tag = 0; ///< Of point-to-point calls only.

  bool inPlace() const { return Buffer == MPI_IN_PLACE; }
  void *writable() const { return const_cast<void *>(Buffer); }

  /// By MPI_Isend, MPI_Issend and MPI_Irecv, or their large-count forms.
  int startSend(bool Synchronous, MPI_Comm Comm, MPI_Request *Request) const;
  int startReceive(MPI_Comm Comm, MPI_Request *Request) const;
};

/// This process's place in an intracommunicator.
struct RankInfo {
  int Rank = 0, Ranks = 0;
};

/// What the bits of a reduction's result depend on. The policy may choose by
/// timing only among ways that give the same bits.
enum class Rounding {
  Never,
  ByAlgorithm, ///< On whether the call streams, but not on its tiles.
  ByTile
};

/// A call in any of its forms. MPI_Isend and MPI_Irecv appear as MPI_Send and
/// MPI_Recv.
struct Call {
  mpi::Op Op;
  Message Out = {}, In = {};
  MPI_Comm Comm = MPI_COMM_NULL;
  int Root = 0;
  MPI_Op Reduction = MPI_OP_NULL;
  MPI_Status *Status = MPI_STATUS_IGNORE;
  /// Set for a non-blocking form, and good only while the call is being made.
  MPI_Request *Request = nullptr;
  bool Large = false; ///< It is a large-count form.

  /// Whether nothing may block on it before the program waits. A collective's
  /// wait follows at once, so that is made as if it blocked.
  bool isRequest() const { return Request && isPointToPoint(Op); }

  /// Makes the call by MPI's own function.
  int run() const;

  /// Starts the non-blocking form of a collective.
  int start(MPI_Comm On, MPI_Request *Started) const;

  /// Whether the direction's arguments are significant here.
  bool sends(RankInfo Here) const;
  bool receives(RankInfo Here) const;

  /// How many peers the direction's arrays are for.
  int peers(Direction Way, RankInfo Here) const;

  /// Whether MPI would accept the arguments, as far as they are read here.
  bool valid(RankInfo Here) const;

  /// The largest message between two ranks, where all ranks of a collective
  /// know it alike. For point-to-point calls, the message sent.
  std::optional<int64_t> messageBytes(RankInfo Here) const;

  /// The memory of the arrays of counts, displacements and datatypes.
  std::vector<Interval> arrayMemory(RankInfo Here) const;

  /// Whether another order of reduction may give other bits.
  bool mayRound() const;
  /// Which of the runtime's choices could change the bits, with so many ranks.
  Rounding rounding(RankInfo Here) const;

  /// Whether \p Later must wait until this call is complete. Its messages could
  /// otherwise cause a match that the program had ruled out.
  bool orders(const Call &Later) const;
};

/// A call with its own copies of the arrays that are significant here.
class OwnedCall {
public:
  OwnedCall(const Call &Given, RankInfo Here);
  OwnedCall(const OwnedCall &) = delete;
  OwnedCall &operator=(const OwnedCall &) = delete;

  Call Args;

private:
  struct {
    std::vector<int64_t> Counts, Displacements;
    std::vector<MPI_Datatype> Types;
  } Out, In;
};

/// From now on, some rank may receive from `MPI_ANY_SOURCE`.
void noteWildcards();

/// Whether \p Reduction was made by MPI_Op_create.
bool isProgramsOwn(MPI_Op Reduction);

/// Stands for a receive buffer that does not exist yet.
void *laterBuffer();

/// Whether an error on \p Comm ends the job, so that no call returns one.
bool errorsAreFatal(MPI_Comm Comm);

} // namespace shingle::runtime

#endif
