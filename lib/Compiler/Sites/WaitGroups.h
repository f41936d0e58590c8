/// \file
/// Extends a group of calls to what goes with them: the waits for its requests,
/// receives that were posted earlier, barriers, and sends that forward.
#ifndef SHINGLE_COMPILER_SITES_WAITGROUPS_H
#define SHINGLE_COMPILER_SITES_WAITGROUPS_H

#include "Compiler/Sites/Grouping.h"

namespace shingle::compiler {

/// \p Plain with its waits, if it starts collectives, or sends and receives
/// under a `match`. \p Way leads to a producer's calls, and is null for a
/// consumer. Its statements are those that will be analysed.
CallGroup withWaits(const Marks &Marked, const CallGroup &Plain,
                    const Clauses &Settings, const WayToCall *Way);

/// The later marked loop, among \p All, whose site takes over the receives that
/// \p Posting starts. Null if there is none.
const MarkedStatement *loopThatAwaits(const std::vector<MarkedStatement> &All,
                                      const MarkedStatement &Posting);

/// A consumer's \p Group, with the barriers between its collectives and its
/// loop that the streams may pass.
CallGroup withBarriers(SiteContext &Unit, const Marks &Marked, CallGroup Group,
                       const Clauses &Settings);

/// Whether \p Group is seen to send on what it has received.
bool forwards(const CallGroup &Group);

/// \p All, but where the two calls that forward a message each stand alone in
/// an `if`, their pragmas count as standing on those. So they can form one
/// site.
std::vector<MarkedStatement>
withForwardersLifted(std::vector<MarkedStatement> All);

} // namespace shingle::compiler

#endif
