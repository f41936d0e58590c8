// Makes, finds and frees communicator contexts.
#include "Runtime/Comm/CommContext.h"

#include "Runtime/Comm/Lifetime.h"

#include <algorithm>
#include <atomic>
#include <cassert>

namespace shingle::runtime {
namespace {

std::atomic<uint64_t> Generation = 0;

/// An MPI may have as few as 2,048 communicators, and they are the program's
/// first. So only this many contexts have shadows at a time.
constexpr int MostWithShadows = 32;
std::atomic<int> WithShadows = 0;

struct Registry {
  std::mutex Mutex;
  std::vector<CommContext *> Open;
  int Key = MPI_KEYVAL_INVALID;
};

/// Never destroyed: MPI_Finalize may run among the static destructors.
Registry &registry() {
  static auto *Only = new Registry;
  return *Only;
}

/// Against the standard, SimGrid deletes attributes only after MPI has ended.
bool tooLate() {
  int Ended = 0;
  MPI_Finalized(&Ended);
  return Ended;
}

int deleteContext(MPI_Comm, int, void *Value, void *) {
  if (!tooLate())
    delete static_cast<CommContext *>(Value);
  return MPI_SUCCESS;
}

void start() {
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, deleteContext, &registry().Key,
                         nullptr);
  hookFinalize([] {
    for (CommContext *C : registry().Open)
      C->close();
  });
}

CommContext *findOrMake(MPI_Comm Comm) {
  Registry &R = registry();
  if (!hasWorld())
    return nullptr;
  static std::once_flag Started;
  std::call_once(Started, start);
  int Inter = 0, Found = 0;
  if (Comm == MPI_COMM_NULL ||
      MPI_Comm_test_inter(Comm, &Inter) != MPI_SUCCESS || Inter)
    return nullptr;

  const std::lock_guard Lock(R.Mutex);
  CommContext *Known = nullptr;
  MPI_Comm_get_attr(Comm, R.Key, &Known, &Found);
  if (!Found) {
    Known = R.Open.emplace_back(new CommContext(Comm));
    MPI_Comm_set_attr(Comm, R.Key, Known);
  }
  return Known;
}

} // namespace

CommContext *CommContext::of(MPI_Comm Comm) {
  [[gnu::tls_model("initial-exec")]] thread_local struct {
    CommContext *Context = nullptr;
    MPI_Comm Comm = MPI_COMM_NULL;
    uint64_t Generation = 0;
  } Latest;
  const uint64_t Now = generation();
  if (!Latest.Context || Latest.Comm != Comm || Latest.Generation != Now)
    Latest = {findOrMake(Comm), Comm, Now};
  return Latest.Context;
}

uint64_t CommContext::generation() { return Generation; }

CommContext::CommContext(MPI_Comm Comm) : Matching(Comm), Comm(Comm) {
  MPI_Comm_rank(Comm, &Here.Rank);
  MPI_Comm_size(Comm, &Here.Ranks);
  Shadow.fill(MPI_COMM_NULL);
}

CommContext::~CommContext() {
  close();
  const std::lock_guard Lock(registry().Mutex);
  std::erase(registry().Open, this);
}

void CommContext::close() {
  ++Generation;
  WithShadows -= hasShadow(0);
  for (int Number = Shadows - 1; Number >= 0; --Number)
    if (hasShadow(Number) && (Number == 0 || Shadow[Number] != Shadow[0]))
      MPI_Comm_free(&Shadow[Number]);
  Shadow.fill(MPI_COMM_NULL);
}

bool CommContext::agreeOnRoom() {
  // This is no traffic, so the program's tools need not see it.
  int Room[] = {WithShadows < MostWithShadows && prepareToAskOfOperators(),
                hasRoomForRings()};
  PMPI_Allreduce(MPI_IN_PLACE, Room, 2, MPI_INT, MPI_LAND, Comm);
  RoomForRings = Room[1];
  return Room[0];
}

bool CommContext::agreeOnOneNode() {
  MPI_Comm Node = tryToMake(Comm, [&](MPI_Comm *Made) {
    return MPI_Comm_split_type(Comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL,
                               Made);
  });
  int Neighbours = 0;
  if (Node != MPI_COMM_NULL) {
    MPI_Comm_size(Node, &Neighbours);
    MPI_Comm_free(&Node);
  }
  // One node may have run out of communicators, and another not.
  int All = Neighbours == Here.Ranks;
  PMPI_Allreduce(MPI_IN_PLACE, &All, 1, MPI_INT, MPI_LAND, Comm);
  return All;
}

RmaRings &CommContext::rings() {
  assert(mayHaveRings());
  if (!Rings)
    Rings = &makeRings(shadow(0), Here);
  return *Rings;
}

MPI_Comm CommContext::shadow(int Number) {
  assert(0 <= Number && Number < Shadows);
  if (hasShadow(Number))
    return Shadow[Number];
  // A duplicate would run the copy callbacks of the program's attributes.
  const MPI_Comm Made = tryToMake(Comm, [&](MPI_Comm *Into) {
    return MPI_Comm_split(Comm, 0, Here.Rank, Into);
  });
  WithShadows += Number == 0 && Made != MPI_COMM_NULL;
  return Shadow[Number] = Made != MPI_COMM_NULL ? Made : Shadow[0];
}

} // namespace shingle::runtime
