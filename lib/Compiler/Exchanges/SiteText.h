/// \file
/// Finds where an exchange site's edits go, and what the copy of its kernel
/// needs from the function around it.
#ifndef SHINGLE_COMPILER_EXCHANGES_SITETEXT_H
#define SHINGLE_COMPILER_EXCHANGES_SITETEXT_H

#include "FormExchange.h"

namespace shingle::compiler {

/// Completes \p Site, whose exchange and kernel are settled. It begins at
/// \p Start, and the threads of its team each have their own \p PerThread.
std::optional<Refusal> findSiteText(ExchangeFrontEnd &Language,
                                    const ir::Node *Start,
                                    const Symbols &PerThread,
                                    ExchangeSite &Site);

} // namespace shingle::compiler

#endif
