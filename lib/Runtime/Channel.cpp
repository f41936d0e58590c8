// Makes, finds and frees channels, and closes the runtime in MPI_Finalize.
#include "Channel.h"

#include "Progress.h"
#include "Report.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <chrono>
#include <thread>

namespace shingle {
namespace {

std::atomic<uint64_t> Generation = 0;

/// Agreement is a blocking collective, so all ranks list the agreed channels in
/// orders that are consistent with one another.
struct Registry {
  std::mutex Mutex;
  std::vector<Channel *> Open;
  int Key = MPI_KEYVAL_INVALID;
  std::mutex AloneMutex;
  MPI_Comm Alone = MPI_COMM_NULL; ///< This rank only; its errors return.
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

int deleteChannel(MPI_Comm, int, void *Value, void *) {
  if (!tooLate())
    delete static_cast<Channel *>(Value);
  return MPI_SUCCESS;
}

/// MPI_Finalize deletes the attributes of MPI_COMM_SELF first, while all of MPI
/// still works.
int finalize(MPI_Comm, int, void *, void *) {
  if (tooLate())
    return MPI_SUCCESS;
  Registry &R = registry();
  bool Gathered = false;
  for (Channel *C : std::vector(R.Open)) {
    if (C->agreed() && C->settings(Operation::Gather).Report) {
      gatherReport(C->lane(0));
      MPI_Barrier(C->lane(0));
      Gathered = true;
    }
    MPI_Comm_delete_attr(C->comm(), R.Key);
  }
  if (R.Alone != MPI_COMM_NULL)
    MPI_Comm_free(&R.Alone);
  warnOfUnusedTuning();
  writeReport();
  // MPICH 4.0 over UCX's TCP hangs if one rank disconnects while another is
  // still in a call (pmodels/mpich#6596), so let all leave the barrier first.
  if (Gathered)
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  return MPI_SUCCESS;
}

void start() {
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, deleteChannel, &registry().Key,
                         nullptr);
  int Hook = MPI_KEYVAL_INVALID;
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, finalize, &Hook, nullptr);
  MPI_Comm_set_attr(MPI_COMM_SELF, Hook, nullptr);
}

Channel *findOrMake(MPI_Comm Comm) {
  Registry &R = registry();
  static std::once_flag Started;
  std::call_once(Started, start);
  int Inter = 0, Found = 0;
  if (Comm == MPI_COMM_NULL ||
      MPI_Comm_test_inter(Comm, &Inter) != MPI_SUCCESS || Inter)
    return nullptr;

  const std::lock_guard Lock(R.Mutex);
  Channel *Known = nullptr;
  MPI_Comm_get_attr(Comm, R.Key, &Known, &Found);
  if (!Found) {
    Known = R.Open.emplace_back(new Channel(Comm));
    MPI_Comm_set_attr(Comm, R.Key, Known);
  }
  return Known;
}

/// One non-blocking collective, waited for with a time limit.
class Meeting : Client {
public:
  template <class Starter>
  Meeting(const Site &Who, const Settings &S, Starter Start) {
    post({}, Start);
    Progress::ofThisThread().waitUntil([this] { return InFlight == 0; }, Who,
                                       S.Check ? std::optional(S.CheckSeconds)
                                               : std::nullopt);
  }
};

} // namespace

int sizeClass(std::optional<int64_t> Bytes) {
  return Bytes ? std::bit_width(static_cast<uint64_t>(*Bytes)) : -1;
}

bool operatorIsDefined(MPI_Op Reduction, MPI_Datatype Type) {
  Registry &R = registry();
  const std::lock_guard Lock(R.AloneMutex);
  if (R.Alone == MPI_COMM_NULL) {
    // Unlike a split, this is no collective on a communicator of the program.
    MPI_Group Self = MPI_GROUP_NULL;
    MPI_Comm_group(MPI_COMM_SELF, &Self);
    MPI_Comm_create_group(MPI_COMM_SELF, Self, 0, &R.Alone);
    MPI_Group_free(&Self);
    MPI_Comm_set_errhandler(R.Alone, MPI_ERRORS_RETURN);
  }
  // This is no traffic, so the program's tools need not see it.
  char From = 0, To = 0;
  return PMPI_Reduce(&From, &To, 0, Type, Reduction, 0, R.Alone) == MPI_SUCCESS;
}

Channel *Channel::of(MPI_Comm Comm) {
  thread_local struct {
    Channel *Link = nullptr;
    MPI_Comm Comm = MPI_COMM_NULL;
    uint64_t Generation = 0;
  } Latest;
  const uint64_t Now = generation();
  if (!Latest.Link || Latest.Comm != Comm || Latest.Generation != Now)
    Latest = {findOrMake(Comm), Comm, Now};
  return Latest.Link;
}

uint64_t Channel::generation() { return Generation; }

Channel::Channel(MPI_Comm Comm) : Mail(Comm), Comm(Comm) {
  MPI_Comm_rank(Comm, &Here.Rank);
  MPI_Comm_size(Comm, &Here.Ranks);
  Lane.fill(MPI_COMM_NULL);
}

Channel::~Channel() {
  ++Generation;
  Book.reset();
  for (MPI_Comm &Private : Lane)
    if (Private != MPI_COMM_NULL)
      MPI_Comm_free(&Private);
  const std::lock_guard Lock(registry().Mutex);
  std::erase(registry().Open, this);
}

void Channel::agree(const Site &Who) {
  // Whether to check is not agreed yet, so every rank meets.
  Settings Shared = localSettings();
  const Meeting Everyone(Who, Shared, [&](MPI_Request *Request) {
    return MPI_Ibarrier(Comm, Request);
  });
  MPI_Bcast(&Shared, sizeof Shared, MPI_BYTE, 0, Comm);
  Agreed = Shared;
  if (Shared.Tuned)
    Tuning = shareTuning(Comm);

  if (Shared.How == Mode::Auto) {
    MPI_Comm Node = MPI_COMM_NULL;
    int Neighbours = 0;
    MPI_Comm_split_type(Comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &Node);
    MPI_Comm_size(Node, &Neighbours);
    MPI_Comm_free(&Node);
    SharedMemory = Neighbours == Here.Ranks;
  }

  const std::lock_guard Lock(registry().Mutex);
  std::erase(registry().Open, this);
  registry().Open.push_back(this);
}

void Channel::rendezvous(const Site &Who, uint64_t Signature) {
  if (!Agreed->Check)
    return;
  uint64_t Common[] = {Signature, ~Signature};
  const Meeting Everyone(Who, *Agreed, [&](MPI_Request *Request) {
    return MPI_Iallreduce(MPI_IN_PLACE, Common, 2, MPI_UINT64_T, MPI_BAND, Comm,
                          Request);
  });
  if (Common[0] != ~Common[1])
    fatal(Who, "the ranks differ in their site, operation, root or message "
               "size; sites that meet need the same 'match'");
}

SharedTuning Channel::tuning(Operation Op) const {
  if (!isPointToPoint(Op))
    return Tuning;
  return localSettings().Tuned ? localTuning(/*Decides=*/Op != Operation::Recv)
                               : nullptr;
}

Policy &Channel::policy(const Site &Who, const PolicyKey &Key, bool Fusion) {
  noteReached(Who);
  const bool Collective = !isPointToPoint(Key.Op);
  const Circumstances Given{&settings(Key.Op),
                            tuning(Key.Op),
                            Collective ? Comm : MPI_COMM_NULL,
                            Here.Ranks,
                            Collective && SharedMemory,
                            Key.Op,
                            Key.Rounds,
                            Fusion};
  const std::string Id =
      (Who.Match ? std::string("match ") + Who.Match : Who.Name) +
      (Fusion ? " fused" : "");
  const auto Thread =
      Collective ? std::thread::id() : std::this_thread::get_id();
  const std::lock_guard Lock(PolicyMutex);
  return Policies.try_emplace({Id, Key, Thread}, Given).first->second;
}

Ledger &Channel::ledger() { return Book ? *Book : Book.emplace(lane(0), Here); }

MPI_Comm Channel::lane(int Number) {
  if (!hasLane(Number)) {
    // A duplicate would run the copy callbacks of the program's attributes.
    MPI_Comm_split(Comm, 0, Here.Rank, &Lane[Number]);
    MPI_Comm_set_errhandler(Lane[Number], MPI_ERRORS_RETURN);
  }
  return Lane[Number];
}

} // namespace shingle
