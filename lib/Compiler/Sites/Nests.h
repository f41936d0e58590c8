/// \file
/// Says which loops a site overlaps, and whether they are worth it.
#ifndef SHINGLE_COMPILER_SITES_NESTS_H
#define SHINGLE_COMPILER_SITES_NESTS_H

#include "Compiler/Sites/Site.h"

namespace shingle::compiler {

/// Whether \p Loop does nothing but copy memory or fill it with one value.
bool onlyCopies(const ir::Node *Loop);

/// Whether \p Loop does more in an iteration than a few operations.
bool hasLongIterations(const ir::Node *Loop);

/// Whether \p Statement, by its shape, only gives variables values that it
/// would give again if it were repeated.
bool onlySetsVariables(const ir::Node *Statement);

/// Whether \p Code may skip the rest of an iteration of the loop around it.
bool mayContinue(const ir::Node *Code);

/// Whether a loop that is not in strips goes through a buffer of the site.
bool holdsMessageBack(const Evaluation &Evaluated);

/// The nests that can run while the region's messages travel.
std::vector<Nest> overlappedNests(const Region &Code,
                                  const Evaluation &Evaluated);

/// The nearest loop that computes: within \p Statement, or else after it for a
/// consumer and before it for a producer, up to another MPI call. 0 for none.
Location heavierLoopBeside(const ir::Node *Statement, Site::Kind Role);

} // namespace shingle::compiler

#endif
