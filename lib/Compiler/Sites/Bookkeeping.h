/// \file
/// Small loops often stand between a call and the loop that does the work. They
/// clear a result, look at a header, or add up how much has arrived.
#ifndef SHINGLE_COMPILER_SITES_BOOKKEEPING_H
#define SHINGLE_COMPILER_SITES_BOOKKEEPING_H

#include "Compiler/Sites/WorkBuilder.h"

namespace shingle::compiler {

enum class MessageUse {
  None,
  /// It picks out a few elements, such as the first of each block.
  Glances,
  Works
};

/// What the last statement of a consumer does with the message, in its loops.
/// It is a guess, on which only the choice of the loop depends.
MessageUse useOfMessage(SiteContext &Unit, const RegionPlan &Planned);

/// As buildWork, for a consumer. If its loop needs values that the statements
/// before it compute, the loop gets a description of its own, which is
/// evaluated once those have run.
OrRefusal<BuiltWork> buildPastBookkeeping(SiteContext &Unit,
                                          const RegionPlan &Planned);

} // namespace shingle::compiler

#endif
