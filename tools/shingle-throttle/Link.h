/// \file
/// A private network for this process and its children, whose only interface
/// is a loopback of limited rate.
#ifndef SHINGLE_THROTTLE_LINK_H
#define SHINGLE_THROTTLE_LINK_H

#include <cstdint>

namespace shingle {

/// Moves this process to the new network. The host's is never touched. Throws
/// std::system_error, naming the step that the kernel refused.
void enterThrottledNetwork(uint64_t BytesPerSecond);

} // namespace shingle

#endif
