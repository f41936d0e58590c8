/// \file
/// Names the functions of other files in a description. They come ahead of its
/// checks, since they may write what those load through. So nothing has been
/// checked when their arguments are evaluated.
#ifndef SHINGLE_COMPILER_FOOTPRINTS_CALLEES_H
#define SHINGLE_COMPILER_FOOTPRINTS_CALLEES_H

#include "Compiler/Footprints/Footprints.h"

namespace shingle::compiler {

/// Fills in Inspected and HandsTo.
std::optional<Refusal> nameCallees(const Effects &Region,
                                   FootprintBuilder &Builder,
                                   Description &Into);

} // namespace shingle::compiler

#endif
