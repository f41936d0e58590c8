// On the wire a control message is a Header and then, unless that announces
// tiles, a length and the packed bytes for each enclosed message. Padding gives
// it a size that few other messages have, so that a probe seldom has to look
// inside.
#include "Runtime/Comm/MatchingEngine.h"

#include "Runtime/Comm/CommContext.h"

#include <algorithm>
#include <atomic>
#include <cstring>

namespace shingle::runtime {
namespace {

/// "Shingle", and the version of this protocol.
constexpr uint64_t Magic = 0x5368696e676c6502;

struct Header {
  uint64_t Mark = Magic;
  uint64_t Serial = 0; ///< Among those to this rank.
  /// Without tiles, its Bytes are those of the enclosed records.
  TileHeader Tiles;
};
using Length = uint32_t;

constexpr int64_t padded(int64_t Bytes) { return (Bytes + 24) / 32 * 32 + 7; }

static_assert(padded(sizeof(Header) + ControlMessage::BufferedPayload) <= 4040,
              "Open MPI buffers no more through shared memory");

bool mayBeControlMessage(const MPI_Status &Status) {
  int Bytes = 0;
  MPI_Get_count(&Status, MPI_BYTE, &Bytes);
  return Bytes >= static_cast<int>(sizeof(Header)) && Bytes == padded(Bytes) &&
         Bytes <= padded(sizeof(Header) + ControlMessage::LargestPayload);
}

/// In all engines. While it is 0, a receive need not look.
std::atomic<int> InterceptedCount = 0;

int64_t lengthAt(const char *Record) {
  Length Bytes = 0;
  std::memcpy(&Bytes, Record, sizeof Bytes);
  return Bytes;
}

/// A generalized request for a receive that is complete already.
struct Finished {
  MPI_Status Status;

  static int query(void *Self, MPI_Status *Into) {
    *Into = static_cast<Finished *>(Self)->Status;
    return Into->MPI_ERROR;
  }
  static int free(void *Self) {
    delete static_cast<Finished *>(Self);
    return MPI_SUCCESS;
  }
  static int cancel(void *, int) { return MPI_SUCCESS; }
};

[[noreturn]] void unmarked(const Site &Who, int Source, int Tag) {
  fatal(Who, "the message from rank " + std::to_string(Source) + " with tag " +
                 std::to_string(Tag) +
                 " comes from an unmarked send, or from a rank with "
                 "SHINGLE_MODE=off; put '#pragma shingle overlap match(" +
                 Who.Match + ")' on that send");
}

} // namespace

bool ControlMessage::buffersAlone(int64_t Bytes) {
  return int64_t{sizeof(Length)} + Bytes <= BufferedPayload;
}

ControlMessage::ControlMessage(const TileHeader &Tiles)
    : Content(sizeof(Header)) {
  const Header H{.Tiles = Tiles};
  std::memcpy(Content.data(), &H, sizeof H);
}

char *ControlMessage::enclose(int64_t Bytes) {
  const size_t Record = Content.size();
  const auto Stated = static_cast<Length>(Bytes);
  Content.resize(Record + sizeof Stated + Bytes);
  std::memcpy(&Content[Record], &Stated, sizeof Stated);
  return Content.data() + Record + sizeof Stated;
}

int64_t ControlMessage::payloadWith(int64_t Bytes) const {
  return Content.size() - sizeof(Header) + sizeof(Length) + Bytes;
}

int MatchingEngine::send(ControlMessage &Control, int Peer, int Tag,
                         bool Synchronous, MPI_Request *Request) {
  const std::lock_guard Lock(Mutex);
  Header H;
  std::memcpy(&H, Control.Content.data(), sizeof H);
  H.Serial = Peers[Peer].Sent++;
  if (H.Tiles.TileBytes == 0)
    H.Tiles.Bytes = Control.Content.size() - sizeof H;
  std::memcpy(Control.Content.data(), &H, sizeof H);
  Control.Content.resize(padded(Control.Content.size()));
  return (Synchronous ? MPI_Issend : MPI_Isend)(
      Control.Content.data(), static_cast<int>(Control.Content.size()),
      MPI_BYTE, Peer, Tag, Comm, Request);
}

void MatchingEngine::noteArrival(int Source, uint64_t Serial) {
  Serials &From = Peers[Source];
  From.Overtaken.erase(Serial);
  for (; From.Expected <= Serial; ++From.Expected)
    if (From.Expected != Serial)
      From.Overtaken.insert(From.Expected);
}

MatchingEngine::Queue::iterator MatchingEngine::findUnexpected(int Source,
                                                               int Tag) {
  auto Best = Unexpected.end();
  for (auto It = Unexpected.begin(); It != Unexpected.end(); ++It)
    if ((Source == MPI_ANY_SOURCE || Source == It->Source) &&
        (Tag == MPI_ANY_TAG || Tag == It->Tag) &&
        (Best == Unexpected.end() ||
         (It->Source == Best->Source && It->Serial < Best->Serial)))
      Best = It;
  if (Best != Unexpected.end() && Tag == MPI_ANY_TAG) {
    const std::set<uint64_t> &Earlier = Peers[Best->Source].Overtaken;
    if (!Earlier.empty() && *Earlier.begin() < Best->Serial)
      return Unexpected.end();
  }
  return Best;
}

MatchedMessage MatchingEngine::take(const Queue::iterator &From) {
  if (From->Tiles.TileBytes > 0) {
    const MatchedMessage Announced{From->Source, From->Tag, From->Tiles,
                                   nullptr};
    Unexpected.erase(From);
    return Announced;
  }
  const char *Record = &From->Content[From->Next];
  const int64_t Bytes = lengthAt(Record);
  MatchedMessage Taken{
      From->Source,
      From->Tag,
      {.Bytes = Bytes},
      std::shared_ptr<const char>(From->Content, Record + sizeof(Length))};
  drop(From, Bytes);
  return Taken;
}

void MatchingEngine::drop(const Queue::iterator &From, int64_t Bytes) {
  From->Next += sizeof(Length) + Bytes;
  if (From->Next >= From->End)
    Unexpected.erase(From);
}

std::optional<MatchingEngine::Delivery>
MatchingEngine::deliverUnexpected(const Message &Wanted, const Layout &Type) {
  const std::lock_guard Lock(Mutex);
  const auto Found = findUnexpected(Wanted.Peer, Wanted.Tag);
  if (Found == Unexpected.end() || Found->Tiles.TileBytes > 0)
    return std::nullopt;
  const char *Record = &Found->Content[Found->Next];
  const Delivery Made{Found->Source, Found->Tag, lengthAt(Record)};
  if (Made.Bytes > Wanted.Count * Type.size())
    return std::nullopt;
  if (Made.Bytes > 0)
    Type.unpack(addressOf(Wanted.Buffer), {0, Made.Bytes},
                Record + sizeof(Length));
  drop(Found, Made.Bytes);
  return Made;
}

bool MatchingEngine::open(MPI_Message &Probed, const MPI_Status &Status) {
  int Bytes = 0;
  MPI_Get_count(&Status, MPI_BYTE, &Bytes);
  const std::shared_ptr<char[]> Content(new char[Bytes]);
  MPI_Mrecv(Content.get(), Bytes, MPI_BYTE, &Probed, MPI_STATUS_IGNORE);
  Header H;
  std::memcpy(&H, Content.get(), sizeof H);
  if (H.Mark != Magic) {
    Intercepted.push_back(
        {Status.MPI_SOURCE, Status.MPI_TAG, 0, Content, 0, Bytes});
    ++InterceptedCount;
    return false;
  }
  noteArrival(Status.MPI_SOURCE, H.Serial);
  Unexpected.push_back({Status.MPI_SOURCE, Status.MPI_TAG, H.Serial, Content,
                        sizeof H, int64_t{sizeof H} + H.Tiles.Bytes, H.Tiles});
  return true;
}

std::optional<MatchedMessage> MatchingEngine::collect(int Source, int Tag,
                                                      const Site &Who) {
  const std::lock_guard Lock(Mutex);
  if (const auto Found = findUnexpected(Source, Tag); Found != Unexpected.end())
    return take(Found);
  if (const auto Ordinary = findIntercepted(Source, Tag);
      Ordinary != Intercepted.end())
    unmarked(Who, Ordinary->Source, Ordinary->Tag);

  int Arrived = 0;
  MPI_Message Probed = MPI_MESSAGE_NULL;
  MPI_Status Status;
  MPI_Improbe(Source, Tag, Comm, &Arrived, &Probed, &Status);
  if (!Arrived)
    return std::nullopt;
  if (!mayBeControlMessage(Status) || !open(Probed, Status))
    unmarked(Who, Status.MPI_SOURCE, Status.MPI_TAG);
  if (const auto Found = findUnexpected(Source, Tag); Found != Unexpected.end())
    return take(Found);
  return std::nullopt;
}

int MatchingEngine::probe(int Source, int Tag, int *Found, MPI_Status *Status) {
  const std::lock_guard Lock(Mutex);
  for (*Found = 1;;) {
    if (const auto Ordinary = findIntercepted(Source, Tag);
        Ordinary != Intercepted.end()) {
      setStatus(Status, Ordinary->Source, Ordinary->Tag, Ordinary->End);
      return MPI_SUCCESS;
    }
    if (const auto Next = findUnexpected(Source, Tag);
        Next != Unexpected.end()) {
      setStatus(Status, Next->Source, Next->Tag,
                Next->Tiles.TileBytes > 0
                    ? Next->Tiles.Bytes
                    : lengthAt(&Next->Content[Next->Next]));
      return MPI_SUCCESS;
    }
    MPI_Status Seen;
    if (const int Code = MPI_Iprobe(Source, Tag, Comm, Found, &Seen);
        Code != MPI_SUCCESS || !*Found)
      return Code;
    if (!mayBeControlMessage(Seen)) {
      MPI_Count Bytes = 0;
      MPI_Get_elements_x(&Seen, MPI_BYTE, &Bytes);
      setStatus(Status, Seen.MPI_SOURCE, Seen.MPI_TAG, Bytes);
      return MPI_SUCCESS;
    }
    MPI_Message Probed = MPI_MESSAGE_NULL;
    MPI_Mprobe(Seen.MPI_SOURCE, Seen.MPI_TAG, Comm, &Probed, &Seen);
    open(Probed, Seen);
  }
}

MatchingEngine::Queue::iterator MatchingEngine::findIntercepted(int Source,
                                                                int Tag) {
  return std::ranges::find_if(Intercepted, [&](const Arrival &Each) {
    return (Source == MPI_ANY_SOURCE || Source == Each.Source) &&
           (Tag == MPI_ANY_TAG || Tag == Each.Tag);
  });
}

MatchingEngine *MatchingEngine::holdingIntercepted(const Message &Wanted,
                                                   MPI_Comm Comm) {
  CommContext *Context = InterceptedCount > 0 ? CommContext::of(Comm) : nullptr;
  if (!Context)
    return nullptr;
  MatchingEngine &Engine = Context->Matching;
  const std::lock_guard Lock(Engine.Mutex);
  return Engine.findIntercepted(Wanted.Peer, Wanted.Tag) !=
                 Engine.Intercepted.end()
             ? &Engine
             : nullptr;
}

int MatchingEngine::deliverIntercepted(const Message &Wanted,
                                       MPI_Status *Status) {
  std::unique_lock Lock(Mutex);
  const auto Found = findIntercepted(Wanted.Peer, Wanted.Tag);
  const Arrival Ordinary = std::move(*Found);
  Intercepted.erase(Found);
  --InterceptedCount;
  Lock.unlock();
  const auto Type = Layout::of(Wanted.Type);
  const bool Fits = Ordinary.End <= Wanted.Count * Type->size();
  setStatus(Status, Ordinary.Source, Ordinary.Tag, Fits ? Ordinary.End : 0);
  if (Fits)
    Type->unpack(addressOf(Wanted.Buffer), {0, Ordinary.End},
                 Ordinary.Content.get());
  else
    MPI_Comm_call_errhandler(Comm, MPI_ERR_TRUNCATE);
  return Fits ? MPI_SUCCESS : MPI_ERR_TRUNCATE;
}

bool receivesIntercepted(const Call &C) {
  return InterceptedCount > 0 && mpi::operation(C.Op).has(mpi::Role::Source) &&
         MatchingEngine::holdingIntercepted(C.In, C.Comm);
}

int runOriginal(const Call &C) {
  if (!receivesIntercepted(C))
    return C.run();
  if (C.isRequest())
    return startOriginalReceive(C.In, C.Comm, C.Request);
  // The send goes first, since the receive may replace its data.
  const Call Send{
      .Op = mpi::Op::Send, .Out = C.Out, .Comm = C.Comm, .Large = C.Large};
  if (const int Code = C.Op == mpi::Op::Recv ? MPI_SUCCESS : Send.run())
    return Code;
  return MatchingEngine::holdingIntercepted(C.In, C.Comm)
      ->deliverIntercepted(C.In, C.Status);
}

int startOriginalReceive(const Message &Wanted, MPI_Comm Comm,
                         MPI_Request *Request) {
  MatchingEngine *Engine = MatchingEngine::holdingIntercepted(Wanted, Comm);
  if (!Engine)
    return Wanted.startReceive(Comm, Request);
  auto *Done = new Finished{};
  Done->Status.MPI_ERROR = Engine->deliverIntercepted(Wanted, &Done->Status);
  MPI_Grequest_start(Finished::query, Finished::free, Finished::cancel, Done,
                     Request);
  return MPI_Grequest_complete(*Request);
}

void setStatus(MPI_Status *Status, int Source, int Tag, int64_t Bytes) {
  if (Status == MPI_STATUS_IGNORE)
    return;
  Status->MPI_SOURCE = Source;
  Status->MPI_TAG = Tag;
  MPI_Status_set_cancelled(Status, 0);
  MPI_Status_set_elements_x(Status, MPI_BYTE, Bytes);
}

} // namespace shingle::runtime
