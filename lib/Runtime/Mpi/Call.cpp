// Makes a call, and answers what follows for it from the table of operations.
#include "Runtime/Mpi/Call.h"

#include "Runtime/Mpi/Address.h"
#include "Runtime/Mpi/Arguments.h"
#include "Runtime/Mpi/Buffer.h"
#include "Runtime/Mpi/Layout.h"
#include "Runtime/Mpi/Neighbours.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cassert>
#include <climits>

namespace shingle::runtime {

// Makes the call C by the MPI function that is named, or by its large form.
#if MPI_VERSION >= 4
#define APPLY(Name, Function, C, ...)                                          \
  ((C).Large ? applyTo<mpi::Op::Name, true>(Function##_c,                      \
                                            C __VA_OPT__(, ) __VA_ARGS__)      \
             : applyTo<mpi::Op::Name>(Function, C __VA_OPT__(, ) __VA_ARGS__))
#else
#define APPLY(Name, Function, C, ...)                                          \
  applyTo<mpi::Op::Name>(Function, C __VA_OPT__(, ) __VA_ARGS__)
#endif

static int runBlocking(const Call &C) {
#define MPI_OPERATION(Name, ShortName, Family, ...)                            \
  SHINGLE_OPS_IF_BLOCKING(Family, RUN(Name))
#define RUN(Name)                                                              \
  case mpi::Op::Name:                                                          \
    return APPLY(Name, MPI_##Name, C);
  switch (C.Op) {
#include "Shared/MpiOps.def"
  default:
    assert(false && "a Call is always of a blocking operation");
    return MPI_ERR_INTERN;
  }
#undef RUN
}

int Call::start(MPI_Comm On, MPI_Request *Started) const {
#define MPI_OPERATION(Name, ShortName, Family, ...)                            \
  SHINGLE_OPS_IF_COLLECTIVE(Family, START(Name, ShortName))
#define START(Name, ShortName)                                                 \
  case mpi::Op::Name:                                                          \
    return APPLY(Name, MPI_I##ShortName, Moved, Started);
  Call Moved = *this;
  Moved.Comm = On;
  switch (Op) {
#include "Shared/MpiOps.def"
  default:
    assert(false && "only a collective is started this way");
    return MPI_ERR_INTERN;
  }
#undef START
}

#undef APPLY

int Message::startSend(bool Synchronous, MPI_Comm Comm,
                       MPI_Request *Request) const {
#if MPI_VERSION >= 4
  if (Count > INT_MAX || Count < INT_MIN)
    return (Synchronous ? MPI_Issend_c : MPI_Isend_c)(Buffer, Count, Type, Peer,
                                                      Tag, Comm, Request);
#endif
  return (Synchronous ? MPI_Issend : MPI_Isend)(Buffer, Count, Type, Peer, Tag,
                                                Comm, Request);
}

int Message::startReceive(MPI_Comm Comm, MPI_Request *Request) const {
#if MPI_VERSION >= 4
  if (Count > INT_MAX || Count < INT_MIN)
    return MPI_Irecv_c(writable(), Count, Type, Peer, Tag, Comm, Request);
#endif
  return MPI_Irecv(writable(), Count, Type, Peer, Tag, Comm, Request);
}

/// With an intercommunicator, the arrays are for the remote group.
static RankInfo peersOn(MPI_Comm Comm) {
  RankInfo Here;
  int Inter = 0;
  MPI_Comm_test_inter(Comm, &Inter);
  (Inter ? MPI_Comm_remote_size : MPI_Comm_size)(Comm, &Here.Ranks);
  return Here;
}

int Call::run() const {
  if (Out.Types.areFortran() || In.Types.areFortran())
    return OwnedCall(*this, peersOn(Comm)).Args.run();
  if (!Request)
    return runBlocking(*this);
  if (isRequest())
    return Op == mpi::Op::Recv ? In.startReceive(Comm, Request)
                               : Out.startSend(false, Comm, Request);
  const int Code = start(Comm, Request);
  return Code == MPI_SUCCESS ? MPI_Wait(Request, MPI_STATUS_IGNORE) : Code;
}

OwnedCall::OwnedCall(const Call &Given, RankInfo Here) : Args(Given) {
  const auto Keep = [&](Message &M, auto &Copies, Direction Way, bool Read) {
    const int Length = Read ? Given.peers(Way, Here) : 0;
    M.Counts.copyInto(Copies.Counts, Length);
    M.Displacements.copyInto(Copies.Displacements, Length);
    M.Types.copyInto(Copies.Types, Length);
  };
  Keep(Args.Out, Out, Direction::Out, Args.sends(Here) && !Args.Out.inPlace());
  Keep(Args.In, In, Direction::In, Args.receives(Here));
}

int Call::peers(Direction Way, RankInfo Here) const {
  if (!traitsOf(Op).Neighbourhood)
    return Here.Ranks;
  const Neighbours *Around = Neighbours::of(Comm);
  return Around ? static_cast<int>(Around->peers(Way).size()) : 0;
}

static bool includes(Pattern::Ranks Who, bool IsRoot) {
  return Who == Pattern::All ||
         Who == (IsRoot ? Pattern::Root : Pattern::AllButRoot);
}

bool Call::sends(RankInfo Here) const {
  return includes(traitsOf(Op).Out.Who, Here.Rank == Root);
}

bool Call::receives(RankInfo Here) const {
  return includes(traitsOf(Op).In.Who, Here.Rank == Root);
}

static int largestTag() {
  static const int Largest = [] {
    int *Bound = nullptr, Found = 0;
    MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, &Bound, &Found);
    return *Bound;
  }();
  return Largest;
}

static bool validEnvelope(const Message &M, RankInfo Here, bool Receiving) {
  return (M.Peer == MPI_PROC_NULL || (0 <= M.Peer && M.Peer < Here.Ranks) ||
          (Receiving && M.Peer == MPI_ANY_SOURCE)) &&
         ((0 <= M.Tag && M.Tag <= largestTag()) ||
          (Receiving && M.Tag == MPI_ANY_TAG));
}

static bool validBlock(const Message &M, int64_t Count, MPI_Datatype Type) {
  return Count >= 0 && Type != MPI_DATATYPE_NULL &&
         (M.Buffer || Count == 0 || M.Peer == MPI_PROC_NULL ||
          !isPredefined(Type));
}

static bool validData(const Call &C, Direction Way, RankInfo Here) {
  const bool Sent = Way == Direction::Out;
  const Message &M = Sent ? C.Out : C.In;
  const Pattern::Blocks What =
      (Sent ? traitsOf(C.Op).Out : traitsOf(C.Op).In).What;
  const int Peers = C.peers(Way, Here);
  if (What == Pattern::One || What == Pattern::Equal)
    return validBlock(M, Peers > 0 || What == Pattern::One ? M.Count : 0,
                      M.Type);
  const bool Typed = What == Pattern::Typed;
  if (Peers > 0 && (!M.Counts || (Typed && !M.Types) ||
                    ((Typed || What == Pattern::Placed) && !M.Displacements)))
    return false;
  int64_t Most = 0;
  for (int P = 0; P < Peers; ++P) {
    // The datatype of an empty block is not looked at.
    if (M.Counts[P] < 0 ||
        (Typed && M.Counts[P] > 0 && !validBlock(M, M.Counts[P], M.Types[P])))
      return false;
    Most = std::max(Most, M.Counts[P]);
  }
  return Typed ||
         validBlock(M, What == Pattern::OwnCount ? M.Counts[Here.Rank] : Most,
                    M.Type);
}

bool Call::valid(RankInfo Here) const {
  const Traits &T = traitsOf(Op);
  if ((T.Rooted && (Root < 0 || Root >= Here.Ranks)) ||
      (isReduction(Op) && Reduction == MPI_OP_NULL))
    return false;
  const bool Sends = sends(Here), Receives = receives(Here);
  const bool InPlace = Out.inPlace() || In.inPlace();
  if (isPointToPoint(Op) && (!validEnvelope(Out, Here, false) ||
                             !validEnvelope(In, Here, true) || InPlace))
    return false;
  if (T.Neighbourhood && (InPlace || !Neighbours::of(Comm)))
    return false;
  // Rank 0 gets no result, though its data may be in the place of one.
  if (Op == mpi::Op::Exscan && Out.inPlace())
    return !In.inPlace() && validData(*this, Direction::In, Here);
  // Scatters put MPI_IN_PLACE on the receiving side, and the rest on the other.
  const bool Scatters = T.Out.Who == Pattern::Root && Op != mpi::Op::Bcast;
  return (!Sends || (Out.inPlace() ? Receives && !Scatters
                                   : validData(*this, Direction::Out, Here))) &&
         (!Receives || (In.inPlace() ? Sends && Scatters
                                     : validData(*this, Direction::In, Here)));
}

std::optional<int64_t> Call::messageBytes(RankInfo Here) const {
  if (!traitsOf(Op).SizeIsKnown)
    return std::nullopt;
  const bool ByReceive = !isPointToPoint(Op) && receives(Here) && !In.inPlace();
  const Message &M = ByReceive ? In : Out;
  MPI_Count Size = 0;
  MPI_Type_size_x(M.Type, &Size);
  int64_t Most = M.Count;
  for (int P = 0; M.Counts && P < Here.Ranks; ++P)
    Most = std::max(Most, M.Counts[P]);
  return Size * Most;
}

std::vector<Interval> Call::arrayMemory(RankInfo Here) const {
  std::vector<Interval> Memory;
  for (const Direction Way : {Direction::Out, Direction::In}) {
    const Message &M = Way == Direction::Out ? Out : In;
    const int Length = peers(Way, Here);
    for (const Interval Array :
         {M.Counts.memory(Length), M.Displacements.memory(Length),
          M.Types.memory(Length)})
      if (!Array.empty())
        Memory.push_back(Array);
  }
  return Memory;
}

/// Whether \p Type is a predefined integer or logical type, or a pair of them.
static bool isExact(MPI_Datatype Type) {
  static const MPI_Datatype Exact[] = {
      // C and C++
      MPI_INT,
      MPI_LONG,
      MPI_LONG_LONG,
      MPI_SHORT,
      MPI_SIGNED_CHAR,
      MPI_UNSIGNED,
      MPI_UNSIGNED_LONG,
      MPI_UNSIGNED_LONG_LONG,
      MPI_UNSIGNED_SHORT,
      MPI_UNSIGNED_CHAR,
      MPI_INT8_T,
      MPI_INT16_T,
      MPI_INT32_T,
      MPI_INT64_T,
      MPI_UINT8_T,
      MPI_UINT16_T,
      MPI_UINT32_T,
      MPI_UINT64_T,
      MPI_C_BOOL,
      MPI_CXX_BOOL,
      MPI_2INT,
      MPI_LONG_INT,
      MPI_SHORT_INT,
      // Any language
      MPI_BYTE,
      MPI_AINT,
      MPI_OFFSET,
      MPI_COUNT,
      // Fortran, whose sized types are optional
      MPI_INTEGER,
      MPI_LOGICAL,
      MPI_2INTEGER,
#ifdef MPI_INTEGER1
      MPI_INTEGER1,
#endif
#ifdef MPI_INTEGER2
      MPI_INTEGER2,
#endif
#ifdef MPI_INTEGER4
      MPI_INTEGER4,
#endif
#ifdef MPI_INTEGER8
      MPI_INTEGER8,
#endif
  };
  // The commonest case is spared the search.
  return Type != MPI_DOUBLE &&
         std::ranges::find(Exact, Type) != std::end(Exact);
}

bool Call::mayRound() const { return isReduction(Op) && !isExact(In.Type); }

/// The trees fix which partial sums are added, so MPI_SUM gives the same bits
/// for any tile size. Another operator may care for the order of two operands,
/// or compute otherwise in the last elements of a tile than in whole vectors.
Rounding Call::rounding(RankInfo Here) const {
  if (!mayRound())
    return Rounding::Never;
  if (Reduction != MPI_SUM)
    return Rounding::ByTile;
  return Here.Ranks > 2 ? Rounding::ByAlgorithm : Rounding::Never;
}

static std::atomic<bool> Wildcards = false;

void noteWildcards() { Wildcards = true; }

bool Call::orders(const Call &Later) const {
  if (isRequest())
    return false;
  const bool Direct = isPointToPoint(Op),
             LaterDirect = isPointToPoint(Later.Op);
  if (Op == mpi::Op::Ssend || (Direct && In.Peer == MPI_ANY_SOURCE))
    return true;
  // With wildcard receives, a program may use one message to hold back another:
  // rank 1 sends to rank 0 only once it has heard from rank 2.
  const bool Hears =
      !Direct || (Op != mpi::Op::Send && In.Peer != MPI_PROC_NULL);
  const bool Speaks = !LaterDirect || (Later.Op != mpi::Op::Recv &&
                                       Later.Out.Peer != MPI_PROC_NULL);
  return Wildcards && Hears && Speaks && (Direct || LaterDirect);
}

bool isProgramsOwn(MPI_Op Reduction) {
  return std::ranges::count(std::array{MPI_OP_NULL, MPI_MAX, MPI_MIN, MPI_SUM,
                                       MPI_PROD, MPI_LAND, MPI_BAND, MPI_LOR,
                                       MPI_BOR, MPI_LXOR, MPI_BXOR, MPI_MAXLOC,
                                       MPI_MINLOC},
                            Reduction) == 0;
}

void *laterBuffer() {
  // A staged copy takes its alignment from this.
  alignas(ElementAlignment) static char Placeholder;
  return &Placeholder;
}

bool errorsAreFatal(MPI_Comm Comm) {
  MPI_Errhandler Handler = MPI_ERRHANDLER_NULL;
  MPI_Comm_get_errhandler(Comm, &Handler);
  const bool Fatal = Handler == MPI_ERRORS_ARE_FATAL;
  MPI_Errhandler_free(&Handler);
  return Fatal;
}

} // namespace shingle::runtime
