/// \file
/// A stream needs its call's arguments before the loop, and many programs make
/// them after it: the counts, the buffers, a datatype, a header that goes ahead
/// of the payload. Such statements can move ahead of the loop if they commute
/// with it.
#ifndef SHINGLE_COMPILER_SITES_HOISTING_H
#define SHINGLE_COMPILER_SITES_HOISTING_H

#include "Compiler/Sites/WorkBuilder.h"

namespace shingle::compiler {

/// Takes out of the statements of \p Planned, which run from its loop to its
/// first call, those that may run ahead of the loop. Gives whether there are
/// any.
bool hoistAboveLoop(SiteContext &Unit, const Marks &Marked,
                    RegionPlan &Planned);

} // namespace shingle::compiler

#endif
