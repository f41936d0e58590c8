// Compares digests of tiles, as they lie in the program's memory.
#include "Runtime/Stream/Checker.h"

#include <string_view>

namespace shingle::runtime {

static size_t digest(const Side &S, const Tile &T) {
  const Interval Part = S.stretch(T);
  if (Part.empty())
    return 0;
  const Buffer Packed(Part.size());
  S.typeOf(S.blockOf(T)).pack(S.blockOf(T).Base, Part, Packed.data());
  return std::hash<std::string_view>()(
      {Packed.data(), static_cast<size_t>(Part.size())});
}

static std::vector<size_t> digests(const Side &S) {
  std::vector<size_t> All;
  All.reserve(S.Tiles.size());
  for (const Tile &T : S.Tiles)
    All.push_back(digest(S, T));
  return All;
}

void Checker::fail(const Side &S, const Tile &T, const char *What) const {
  const int Peer = S.blockOf(T).Peer;
  const bool Sending = S.Way == Direction::Out;
  fatal(Where, "bytes " + std::to_string(T.Packed.Begin) + " to " +
                   std::to_string(T.Packed.End - 1) + " of the message " +
                   (Peer < 0 ? (Sending ? "sent" : "received")
                             : (Sending ? "to rank " : "from rank ") +
                                   std::to_string(Peer)) +
                   " " + What);
}

void Checker::noteSent(const Tile &T) {
  WhenSent.resize(Data.Out.Tiles.size());
  WhenSent[Data.Out.indexOf(T)] = digest(Data.Out, T);
}

void Checker::verifySent(const Tile &T) const {
  if (WhenSent[Data.Out.indexOf(T)] != digest(Data.Out, T))
    fail(Data.Out, T,
         "changed after they left; does a 'writes' clause leave them out, or "
         "another call receive into them?");
}

void Checker::watchReceives() {
  WhenWatched = digests(Data.In);
  Guard.emplace(Data.In.hasGaps() ? std::vector<Interval>()
                                  : Data.In.blockMemory(),
                Where.describe() +
                    ": the work touched the receive buffer where its data had "
                    "not been delivered; does a 'reads' or 'writes' clause "
                    "leave that out?");
}

bool Checker::stopWatching() {
  if (!Guard)
    return false;
  for (const Tile &T : Data.In.Tiles)
    beforeDelivery(T);
  Guard.reset();
  return true;
}

void Checker::compareWith(const Call &Original) {
  if (Original.run() == MPI_SUCCESS)
    OfOriginal = digests(Data.In);
}

void Checker::beforeDelivery(const Tile &T) {
  if (!Guard)
    return;
  Guard->release(Data.In.memory(T));
  if (WhenWatched[Data.In.indexOf(T)] != digest(Data.In, T))
    fail(Data.In, T,
         "were overwritten before they were delivered; does the 'writes' "
         "clause leave them out?");
}

void Checker::afterDelivery(const Tile &T) const {
  if (!OfOriginal.empty() &&
      OfOriginal[Data.In.indexOf(T)] != digest(Data.In, T))
    fail(Data.In, T, "differ from the result of the original call");
}

} // namespace shingle::runtime
