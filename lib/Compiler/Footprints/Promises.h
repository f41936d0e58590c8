/// \file
/// The footprints that come from a pragma's `bounds` and `private` clauses.
#ifndef SHINGLE_COMPILER_FOOTPRINTS_PROMISES_H
#define SHINGLE_COMPILER_FOOTPRINTS_PROMISES_H

#include "Compiler/Footprints/Footprints.h"

namespace shingle::compiler {

/// Covers \p Made by the sections that `bounds` gives for its pointer. Empty if
/// there are none.
std::vector<Footprint> coverByBounds(const Effects &Region, const Access &Made,
                                     Footprint::Kind Mode,
                                     FootprintBuilder &Builder);

/// Adds the work arrays to the builder's checks, if the loops are fused.
void listPrivate(const Effects &Region, FootprintBuilder &Builder);

} // namespace shingle::compiler

#endif
