/// \file
/// Describes an access by the index that its address comes from. That may be a
/// subscript, as in `count[key[i] - least]` or `count[item[i].key % n]`, or a
/// pointer, as in `row[i][0]`.
#ifndef SHINGLE_COMPILER_FOOTPRINTS_INDEXING_H
#define SHINGLE_COMPILER_FOOTPRINTS_INDEXING_H

#include "Compiler/Footprints/Footprints.h"

namespace shingle::compiler {

/// Whether the runtime can inspect an index of \p Made, and may learn more from
/// that than from the array which the access stays in.
bool mayIndex(const Effects &Region, const Access &Made);

/// Whether \p Where is found by way of a consumer's message, and so cannot be
/// listed ahead of the call.
bool loadsFromMessage(const Effects &Region, const ByteRange &Where);

/// Nothing unless \p Made has one index, which is loaded whatever the data, and
/// from memory that its part is not seen to write.
std::optional<IndexedFootprint> describeByIndex(const Effects &Region,
                                                const Access &Made,
                                                FootprintBuilder &Builder);

/// Adds \p New to \p Home, unless that has the same memory already.
void addIndexed(Part &Home, IndexedFootprint New);

} // namespace shingle::compiler

#endif
