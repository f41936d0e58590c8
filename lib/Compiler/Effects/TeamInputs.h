/// \file
/// The master describes the work for its whole team, in its own variables.
/// Another thread may hold other values in those, so the team compares them.
#ifndef SHINGLE_COMPILER_EFFECTS_TEAMINPUTS_H
#define SHINGLE_COMPILER_EFFECTS_TEAMINPUTS_H

#include "Compiler/Effects/Context.h"

namespace shingle::compiler {

/// All that the evaluated region's addresses, and its loop's values, start
/// from. If `Base + Offset` is the same on all threads for each, they all touch
/// what the master would. An integer has no Base. With a Width, it is an object
/// that the region only reads, so an equal copy will do as well.
std::vector<ByteRange> findTeamInputs(Context &C);

} // namespace shingle::compiler

#endif
