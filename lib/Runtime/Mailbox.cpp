// On the wire an envelope is a Header and then, unless that announces tiles, a
// length and the packed bytes for each enclosed message.
#include "Mailbox.h"

#include <algorithm>
#include <cstring>

namespace shingle {
namespace {

/// "Shingle", and the version of this protocol.
constexpr uint64_t Magic = 0x5368696e676c6501;

struct Header {
  uint64_t Mark = Magic;
  uint64_t Serial = 0; ///< Among the envelopes to this rank.
  Announcement Tiles;
};
using Length = uint32_t;

static_assert(sizeof(Header) + Envelope::BufferedPayload <= 4040,
              "Open MPI buffers no more through shared memory");

constexpr int64_t LargestEnvelope = sizeof(Header) + Envelope::LargestPayload;

int64_t lengthAt(const char *Record) {
  Length Bytes = 0;
  std::memcpy(&Bytes, Record, sizeof Bytes);
  return Bytes;
}

[[noreturn]] void unmarked(const Site &Who, const MPI_Status &Status) {
  fatal(Who, "the message from rank " + std::to_string(Status.MPI_SOURCE) +
                 " with tag " + std::to_string(Status.MPI_TAG) +
                 " comes from an unmarked send, or from a rank with "
                 "SHINGLE_MODE=off; put '#pragma shingle overlap match(" +
                 Who.Match + ")' on that send");
}

} // namespace

bool Envelope::buffersAlone(int64_t Bytes) {
  return int64_t{sizeof(Length)} + Bytes <= BufferedPayload;
}

Envelope::Envelope(const Announcement &Tiles) : Content(sizeof(Header)) {
  const Header H{.Tiles = Tiles};
  std::memcpy(Content.data(), &H, sizeof H);
}

char *Envelope::enclose(int64_t Bytes) {
  const size_t Record = Content.size();
  const auto Stated = static_cast<Length>(Bytes);
  Content.resize(Record + sizeof Stated + Bytes);
  std::memcpy(&Content[Record], &Stated, sizeof Stated);
  return Content.data() + Record + sizeof Stated;
}

int64_t Envelope::payloadWith(int64_t Bytes) const {
  return Content.size() - sizeof(Header) + sizeof(Length) + Bytes;
}

int Mailbox::send(Envelope &Mail, int Peer, int Tag, bool Synchronous,
                  MPI_Request *Request) {
  const std::lock_guard Lock(Mutex);
  const uint64_t Serial = Peers[Peer].Sent++;
  std::memcpy(&Mail.Content[offsetof(Header, Serial)], &Serial, sizeof Serial);
  return (Synchronous ? MPI_Issend : MPI_Isend)(
      Mail.Content.data(), static_cast<int>(Mail.Content.size()), MPI_BYTE,
      Peer, Tag, Comm, Request);
}

void Mailbox::noteArrival(int Source, uint64_t Serial) {
  Correspondent &From = Peers[Source];
  From.Overtaken.erase(Serial);
  for (; From.Expected <= Serial; ++From.Expected)
    if (From.Expected != Serial)
      From.Overtaken.insert(From.Expected);
}

Mailbox::Leftovers::iterator Mailbox::findLeftover(int Source, int Tag) {
  auto Best = Kept.end();
  for (auto It = Kept.begin(); It != Kept.end(); ++It)
    if ((Source == MPI_ANY_SOURCE || Source == It->Source) &&
        (Tag == MPI_ANY_TAG || Tag == It->Tag) &&
        (Best == Kept.end() ||
         (It->Source == Best->Source && It->Serial < Best->Serial)))
      Best = It;
  if (Best != Kept.end() && Tag == MPI_ANY_TAG) {
    const std::set<uint64_t> &Earlier = Peers[Best->Source].Overtaken;
    if (!Earlier.empty() && *Earlier.begin() < Best->Serial)
      return Kept.end();
  }
  return Best;
}

Letter Mailbox::take(const Leftovers::iterator &From) {
  const char *Record = &From->Content[From->Next];
  const int64_t Bytes = lengthAt(Record);
  Letter Taken{
      From->Source,
      From->Tag,
      {.Bytes = Bytes},
      std::shared_ptr<const char>(From->Content, Record + sizeof(Length))};
  drop(From, Bytes);
  return Taken;
}

void Mailbox::drop(const Leftovers::iterator &From, int64_t Bytes) {
  From->Next += sizeof(Length) + Bytes;
  if (From->Next >= From->End)
    Kept.erase(From);
}

std::optional<Mailbox::Delivery> Mailbox::deliverLeftover(const Message &Wanted,
                                                          const Layout &Type) {
  const std::lock_guard Lock(Mutex);
  const auto Found = findLeftover(Wanted.Peer, Wanted.Tag);
  if (Found == Kept.end())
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

std::optional<Letter> Mailbox::collect(int Source, int Tag, const Site &Who) {
  const std::lock_guard Lock(Mutex);
  if (const auto Found = findLeftover(Source, Tag); Found != Kept.end())
    return take(Found);

  int Arrived = 0, Bytes = 0;
  MPI_Message Probed = MPI_MESSAGE_NULL;
  MPI_Status Status;
  MPI_Improbe(Source, Tag, Comm, &Arrived, &Probed, &Status);
  if (!Arrived)
    return std::nullopt;
  Header H;
  MPI_Get_count(&Status, MPI_BYTE, &Bytes);
  if (Bytes < static_cast<int>(sizeof H) || Bytes > LargestEnvelope)
    unmarked(Who, Status);
  const std::shared_ptr<char[]> Content(new char[Bytes]);
  MPI_Mrecv(Content.get(), Bytes, MPI_BYTE, &Probed, MPI_STATUS_IGNORE);
  std::memcpy(&H, Content.get(), sizeof H);
  if (H.Mark != Magic)
    unmarked(Who, Status);

  noteArrival(Status.MPI_SOURCE, H.Serial);
  if (H.Tiles.TileBytes > 0)
    return Letter{Status.MPI_SOURCE, Status.MPI_TAG, H.Tiles, nullptr};
  Kept.push_back(
      {Status.MPI_SOURCE, Status.MPI_TAG, H.Serial, Content, sizeof H, Bytes});
  if (const auto Found = findLeftover(Source, Tag); Found != Kept.end())
    return take(Found);
  return std::nullopt;
}

void setStatus(MPI_Status *Status, int Source, int Tag, int64_t Bytes) {
  if (Status == MPI_STATUS_IGNORE)
    return;
  Status->MPI_SOURCE = Source;
  Status->MPI_TAG = Tag;
  MPI_Status_set_cancelled(Status, 0);
  MPI_Status_set_elements_x(Status, MPI_BYTE, Bytes);
}

} // namespace shingle
