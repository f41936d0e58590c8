/// \file
/// A producer whose loop is in a function of another file. Each file describes
/// its own half: the site *hands* itself to the function, which *serves* it.
#ifndef SHINGLE_COMPILER_SITES_HANDOVER_H
#define SHINGLE_COMPILER_SITES_HANDOVER_H

#include "Compiler/Sites/WorkBuilder.h"

namespace shingle::compiler {

/// What the project shows of the function that \p Statement calls, if the
/// statement is nothing but such a call.
std::optional<ExternalFunction> findHandover(const SiteContext &Unit,
                                             const ir::Node *Statement);

/// As buildWork, for a producer whose marked statement may be such a call.
OrRefusal<BuiltWork> buildOrHandOver(SiteContext &Unit, RegionPlan Planned);

/// The edits with which \p Function serves any producer. They cut the last of
/// its own loops that fills memory. Site::Serves is left at 0.
OrRefusal<Site> buildServer(SiteContext &Unit, const ir::Function &Function);

} // namespace shingle::compiler

#endif
