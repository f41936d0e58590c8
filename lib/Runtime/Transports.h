// The ways in which tiles travel, and the choice among them.
#ifndef SHINGLE_RUNTIME_TRANSPORTS_H
#define SHINGLE_RUNTIME_TRANSPORTS_H

#include "Stream.h"

#include <algorithm>

namespace shingle {

/// Whether opening would first have to make something collectively.
bool openingBlocks(const StreamSetup &Setup);

std::unique_ptr<Stream> openStream(const StreamSetup &Setup, Shape Data);

/// A stream for a request that the program has started already.
std::unique_ptr<Stream> adoptRequest(const StreamSetup &Setup, Shape Data,
                                     MPI_Request Request);

// The transports. openStream chooses by what all ranks know alike.

/// A message for each tile and peer, on a private communicator.
std::unique_ptr<Stream> openPeerStream(const StreamSetup &Setup, Shape Data);
/// One-sided writes into a window that is registered once.
std::unique_ptr<Stream> openLedgerStream(const StreamSetup &Setup, Shape Data);
/// A non-blocking collective for each tile, or one for the whole call.
std::unique_ptr<Stream> openCollectiveStream(const StreamSetup &Setup,
                                             Shape Data);
/// An envelope and then tiles, on the program's communicator and tag.
std::unique_ptr<Stream> openMatchedStream(const StreamSetup &Setup, Shape Data);
/// The program's own messages, started early or completed late.
std::unique_ptr<Stream> openPlainStream(const StreamSetup &Setup, Shape Data);

/// How many tiles a block may have when there is one for each peer. This keeps
/// a rank's posted receives bounded as ranks grow.
inline int64_t mostTilesPerPeer(Place Here) {
  return std::clamp(4096 / std::max(Here.Ranks - 1, 1), 1, 1024);
}

} // namespace shingle

#endif
