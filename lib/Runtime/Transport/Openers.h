// The one function that each transport shows, for the table in Transports.cpp.
#ifndef SHINGLE_RUNTIME_TRANSPORT_OPENERS_H
#define SHINGLE_RUNTIME_TRANSPORT_OPENERS_H

#include "Runtime/Stream/Stream.h"

namespace shingle::runtime {

using Opener = std::unique_ptr<Stream>(const StreamSetup &, CallBuffers);

/// A message for each tile and peer, on a shadow communicator.
Opener openPeerStream;
/// The same along trees, for broadcasts and reductions.
Opener openTreeStream;
/// The same from each rank to the next, for scans.
Opener openScanStream;
/// The same along the links of a topology, whose lanes have been surveyed.
Opener openNeighbourStream;
/// One-sided writes into a window that is registered once.
Opener openRingStream;
/// A non-blocking collective for each slice of all blocks.
Opener openSliceStream;
/// One non-blocking collective for the whole call.
Opener openWholeStream;
/// A control message and then tiles, on the program's communicator and tag.
Opener openMatchedStream;
/// The program's own messages, started early or completed late.
Opener openOrdinaryStream;
/// The same for a message that \p Request has started.
std::unique_ptr<Stream> openAdoptedStream(const StreamSetup &, CallBuffers,
                                          MPI_Request Request);

} // namespace shingle::runtime

#endif
