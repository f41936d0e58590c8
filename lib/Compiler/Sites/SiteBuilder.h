/// \file
/// Builds a site around calls that have been grouped.
#ifndef SHINGLE_COMPILER_SITES_SITEBUILDER_H
#define SHINGLE_COMPILER_SITES_SITEBUILDER_H

#include "Compiler/Sites/Grouping.h"

namespace shingle::compiler {

/// A site with its calls, and as yet no work. It is in force from \p Start. For
/// a consumer, \p Consuming is the work that will follow.
OrRefusal<Site> buildSite(FrontEnd &Language, Site::Kind Role,
                          const Mark &Pragma, const ir::Node *Start,
                          const CallGroup &Group,
                          const Work *Consuming = nullptr);

/// Gives a site its work.
void attachWork(Site &Made, Work Beside);

} // namespace shingle::compiler

#endif
