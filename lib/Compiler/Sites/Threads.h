/// \file
/// Where a site and its strips may stand among OpenMP directives.
#ifndef SHINGLE_COMPILER_SITES_THREADS_H
#define SHINGLE_COMPILER_SITES_THREADS_H

#include "Compiler/Sites/FrontEnd.h"

namespace shingle::compiler {

/// For a \p What, "site" or "loop", that every thread of a team would drive.
Refusal insideDirective(const std::string &What, const ir::Node *Directive);

/// Refuses a \p What at \p N if that is within any directive.
std::optional<Refusal> checkOutsideDirectives(const std::string &What,
                                              const ir::Node *N);

/// Refuses a region that the threads around it could not run as one site.
/// Otherwise says in \p Made, which has its loops, which of them take part.
std::optional<Refusal> planThreads(FrontEnd &Language, const Region &Code,
                                   Work &Made);

/// Refuses the directives on a strip loop that cannot run once for each strip.
std::optional<Refusal> checkDirectivesOn(const StripLoop &Strips,
                                         LoopSyntax::Kind Form, bool AnyOrder);

} // namespace shingle::compiler

#endif
