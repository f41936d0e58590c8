// A batch leaves when it is full, when its destination, tag or communicator
// changes, before any call that may block, and when the loop ends.
#include "Fusion.h"

namespace shingle {

bool Fusion::absorb(const Call &C) {
  Channel *Link = Channel::of(C.Comm);
  if (!Link || !Where.Match || localSettings().How == Mode::Off ||
      (C.Op != Operation::Send && C.Op != Operation::Recv) ||
      !C.valid(Link->place()))
    return false;
  if (!Chosen)
    Chosen = Link->policy(Where, {C.Op, sizeClass({}), false}, /*Fusion=*/true)
                 .choose(Where, {}, /*BesideWork=*/true);
  return C.Op == Operation::Send ? send(C, *Link) : receive(C, *Link);
}

void Fusion::count(const Channel &Link, int Peer, int64_t Bytes) {
  ++Counted.Calls;
  ++Counted.Streamed;
  Counted.Ranks = Link.place().Ranks;
  if (Peer != Link.place().Rank) {
    Counted.Bytes += Bytes;
    Counted.Overlapped += Bytes;
  }
}

bool Fusion::send(const Call &C, Channel &Link) {
  const Message &M = C.Out;
  const auto Type = Layout::of(M.Type);
  const int64_t Bytes = M.Count * Type->size();
  const int64_t Room = std::min(Chosen->Tile, Envelope::LargestPayload - 8);
  if (M.Peer == MPI_PROC_NULL || !Chosen->Streams || Bytes > Room)
    return false;
  if (Open && (Open->Link != &Link || Open->Peer != M.Peer ||
               Open->Tag != M.Tag || Open->Mail.payloadWith(Bytes) > Room))
    flush();
  if (!Open)
    Open.emplace(Batch{&Link, M.Peer, M.Tag, Envelope()});
  Type->pack(addressOf(M.Buffer), {0, Bytes}, Open->Mail.enclose(Bytes));
  Open->RemoteBytes += M.Peer == Link.place().Rank ? 0 : Bytes;
  count(Link, M.Peer, Bytes);
  return true;
}

bool Fusion::receive(const Call &C, Channel &Link) {
  const Message &M = C.In;
  const auto Type = Layout::of(M.Type);
  const auto Found = Link.Mail.leftover(M.Peer, M.Tag, M.Count * Type->size());
  if (!Found)
    return false;
  if (Found->Size.Bytes > 0)
    Type->unpack(addressOf(M.Buffer), {0, Found->Size.Bytes},
                 Found->Enclosed.get());
  setStatus(C.Status, Found->Source, Found->Tag, Found->Size.Bytes);
  count(Link, Found->Source, Found->Size.Bytes);
  return true;
}

void Fusion::waitUntilFewerThan(size_t Batches) {
  const Settings &S = localSettings();
  Progress::ofThisThread().waitUntil([&] { return InFlight < Batches; }, Where,
                                     S.Check ? std::optional(S.CheckSeconds)
                                             : std::nullopt);
}

void Fusion::flush() {
  if (!Open)
    return;
  waitUntilFewerThan(Chosen->Depth);
  Envelope &Mail = Travelling.emplace_back(std::move(Open->Mail));
  post({&Mail}, [&](MPI_Request *Request) {
    return Open->Link->Mail.send(Mail, Open->Peer, Open->Tag,
                                 /*Synchronous=*/false, Request);
  });
  Open.reset();
  Progress::ofThisThread().poll();
}

void Fusion::completed(Ticket Meaning, const MPI_Status &) {
  Travelling.remove_if(
      [&](const Envelope &E) { return &E == Meaning.Subject; });
}

Tally Fusion::finish() {
  Counted.Overlapped -= Open ? Open->RemoteBytes : 0;
  flush();
  waitUntilFewerThan(1);
  if (Error != MPI_SUCCESS)
    fatal(Where, "a batch could not be sent after its calls had returned");
  Counted.Chosen = Chosen.value_or(Choice());
  Counted.Reason = "all the messages fit in one batch";
  return Counted;
}

} // namespace shingle
