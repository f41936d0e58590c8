/// \file
/// A loop seldom touches the message itself. A pack comes after it, or an
/// unpack before it, often in the function that makes the call. These fuse the
/// two, though the user has put no braces round them.
#ifndef SHINGLE_COMPILER_SITES_FUSION_H
#define SHINGLE_COMPILER_SITES_FUSION_H

#include "Compiler/Sites/WorkBuilder.h"

namespace shingle::compiler {

/// Builds a producer whose marked loop advances together with all the loops
/// between it and the call.
std::optional<BuiltWork> fuseWithPack(SiteContext &Unit, RegionPlan Planned);

/// Builds a consumer whose unpack advances together with the loop after it, and
/// with the next ones that use a `private` array. If that succeeds, \p Planned
/// is the new plan.
std::optional<BuiltWork> fuseWithUnpack(SiteContext &Unit, const Marks &Marked,
                                        RegionPlan &Planned);

/// Whether the loops of \p Described look as if the runtime will let them
/// advance together. Their trip counts may be in proportion, and none needs
/// what an earlier one writes in a later iteration.
bool advanceTogether(const Description &Described);

} // namespace shingle::compiler

#endif
