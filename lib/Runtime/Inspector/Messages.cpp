// Buffers by their type maps, and requests by their records.
#include "Messages.h"

#include "Runtime/Mpi/Call.h"

namespace shingle::runtime::exchange {
namespace {

std::pair<int, int> rankAndSize(MPI_Comm Comm) {
  std::pair<int, int> Found;
  MPI_Comm_rank(Comm, &Found.first);
  MPI_Comm_size(Comm, &Found.second);
  return Found;
}

/// What is yet to be touched for a request, if that is known.
std::optional<RequestRecord> pending(MPI_Request Handle, bool Starts) {
  if (Handle == MPI_REQUEST_NULL)
    return RequestRecord();
  if (auto Found = findRequest(Handle); Found || Starts)
    return Found;
  int Complete = 0;
  MPI_Request_get_status(Handle, &Complete, MPI_STATUS_IGNORE);
  return Complete ? std::optional(RequestRecord()) : std::nullopt;
}

} // namespace

bool MpiInputs::unchanged() const {
  return std::ranges::all_of(
             Communicators,
             [](const Communicator &Each) {
               MPI_Comm Comm = Each.Handle.communicator();
               return rankAndSize(Comm) == std::pair(Each.Rank, Each.Ranks) &&
                      (!Each.Communicates || errorsAreFatal(Comm));
             }) &&
         std::ranges::all_of(Types,
                             [](const auto &Each) {
                               return Layout::of(Each.first.datatype()) ==
                                      Each.second;
                             }) &&
         std::ranges::all_of(Requests, [](const Pending &Each) {
           const auto Now =
               pending(requestAt(Each.Address, Each.In), Each.Starts);
           return Now && (Now->Bytes == 0 || *Now == Each.Record);
         });
}

MpiInputs::Communicator *Messages::communicator(Handle Comm) {
  const HeldHandle Given{Comm.Value.Low, In};
  if (!Comm.Value.known() || Given.communicator() == MPI_COMM_NULL)
    return nullptr;
  for (MpiInputs::Communicator &Each : Relied.Communicators)
    if (Each.Handle == Given)
      return &Each;
  if (Memory.mayBeWild() && !Comm.Predefined)
    return nullptr;
  const auto [Rank, Ranks] = rankAndSize(Given.communicator());
  Relied.Communicators.push_back({Given, Rank, Ranks, false});
  return &Relied.Communicators.back();
}

const Layout *Messages::layout(Handle Type) {
  const HeldHandle Given{Type.Value.Low, In};
  if (!Type.Value.known() || Given.datatype() == MPI_DATATYPE_NULL)
    return nullptr;
  for (const auto &[Each, Known] : Relied.Types)
    if (Each == Given)
      return Known.get();
  if (Memory.mayBeWild() && !Type.Predefined)
    return nullptr;
  return Relied.Types.emplace_back(Given, Layout::of(Given.datatype()))
      .second.get();
}

void Messages::touch(const Range &Base, int64_t Length, const Layout &Type,
                     bool Writes) {
  if (!Base.known() || InspectedMemory::isPrivate(Base)) {
    const Interval Hull = Type.memory(0, {0, Length});
    return Memory.touch(Base + Range::of(Hull.Begin), Hull.size(), Writes);
  }
  for (const Run &Each : Type.runs(Base.Low, Length))
    Memory.touch(Range::sweep(Each.Offset, Each.Stride, Each.Count),
                 Each.Length, Writes);
}

const char *Messages::transfer(const Range &Buffer, const Range &Count,
                               Handle Type, const Range &Peer, Handle Comm,
                               bool Receives) {
  MpiInputs::Communicator *On = communicator(Comm);
  if (!On)
    return "the communicator of a message cannot be told in advance";
  if (!std::exchange(On->Communicates, true) &&
      !errorsAreFatal(On->Handle.communicator())) {
    MayPass = true;
    return "a call may return an error, which may skip the work";
  }
  if (Peer.is(MPI_PROC_NULL) || Count.High <= 0)
    return nullptr;
  const Layout *Of = layout(Type);
  if (!Of)
    return "the datatype of a message cannot be told in advance";
  const int64_t Length = std::min<int64_t>(Count.High, INT32_MAX) * Of->size();
  if (Count.High >= INT32_MAX && !InspectedMemory::isPrivate(Buffer))
    return "the length of a message cannot be told in advance";
  touch(Buffer, Length, *Of, Receives);
  Bytes += Count.known() ? Length : 0;
  if (Receives) {
    LargestReceive = std::max(LargestReceive, Length);
    ReceivedAs.insert(Of);
  }
  return nullptr;
}

void Messages::makeRequest(const Range &At) {
  Memory.touch(At, requestBytes(In), /*Writes=*/true);
  if (At.known() && !Memory.Now.Speculative)
    Made.insert(At.Low);
}

void Messages::overwrite(const Range &At, int64_t Length) {
  if (!InspectedMemory::isPrivate(At)) {
    if (!Made.empty() && Length > 0) {
      const Interval Hull = Extent{At, Length}.hull();
      Made.erase(Made.lower_bound(Hull.Begin), Made.lower_bound(Hull.End));
    }
    return;
  }
  const Interval Hull = Extent{At, Length}.hull();
  Interval &All =
      Overwritten.try_emplace(InspectedMemory::blockOf(At).Low, Hull)
          .first->second;
  All = hull(All, Hull);
}

bool Messages::mayHoldOthers(const Range &At, int64_t Length) const {
  if (!InspectedMemory::isPrivate(At))
    return true;
  const auto Found = Overwritten.find(InspectedMemory::blockOf(At).Low);
  return Found != Overwritten.end() &&
         Found->second.overlaps(Extent{At, Length}.hull());
}

const char *Messages::useRequest(int64_t At, bool Starts) {
  At = Memory.originalOf(At, requestBytes(In));
  const bool IsOwn = InspectedMemory::isPrivate(Range::of(At))
                         ? !mayHoldOthers(Range::of(At), requestBytes(In))
                         : Made.contains(At);
  if (!Starts && (IsOwn || WorkIsPutOff || Awaited.contains(At)))
    return nullptr;
  if (IsOwn || InspectedMemory::isPrivate(Range::of(At)) ||
      Memory.Now.Speculative ||
      (!Awaited.contains(At) &&
       Memory.mayHaveChanged({At, At + requestBytes(In)})))
    return "which request a call uses cannot be told in advance";
  const auto Found = pending(requestAt(At, In), Starts);
  if (!Found) {
    MayPass = true;
    return "a request was made by code that does not record its buffer";
  }
  Relied.Requests.push_back({At, In, Starts, *Found});
  Awaited.insert(At);
  if (Found->Bytes > 0)
    touch(Range::of(Found->Base), Found->Bytes, *Found->Type, Found->Receives);
  Bytes += Found->Bytes;
  probe();
  return nullptr;
}

const char *Messages::useRequests(const Range &At, const Range &Count,
                                  bool Starts) {
  constexpr int64_t MostRequests = 1 << 20;
  const int64_t Size = requestBytes(In),
                Many = std::min(Count.High, MostRequests);
  // A request that is copied into a private block is awaited as it is copied.
  if (At.known() && Many < MostRequests) {
    for (int64_t I = 0; I < Many; ++I)
      if (const char *Why = useRequest(At.Low + I * Size, Starts))
        return Why;
  } else if (Starts || !InspectedMemory::isPrivate(At) ||
             (!WorkIsPutOff && mayHoldOthers(At, Many * Size))) {
    return "which request a call uses cannot be told in advance";
  }
  Memory.touch(At, Many * Size, /*Writes=*/true);
  return nullptr;
}

Range Messages::rank(Handle Comm, bool AskSize) {
  const MpiInputs::Communicator *Of = communicator(Comm);
  return Of ? Range::of(AskSize ? Of->Ranks : Of->Rank) : Range{0, INT32_MAX};
}

Range Messages::count(const Range &Status, Handle Type) {
  Memory.touch(Status, sizeof(MPI_Status), /*Writes=*/false);
  const Layout *Of = layout(Type);
  // Only a status that the code has made is sure to be of one of its receives.
  if (!Of || Of->size() == 0 || !InspectedMemory::isScratch(Status) ||
      Memory.originalOf(Status.Low, 1) != Status.Low ||
      LargestReceive >= INT32_MAX)
    return {MPI_UNDEFINED, INT32_MAX};
  const bool Whole =
      Of->size() == 1 || (ReceivedAs == std::set{Of} && Of->size() <= 8);
  return {Whole ? 0 : MPI_UNDEFINED, LargestReceive / Of->size()};
}

} // namespace shingle::runtime::exchange
